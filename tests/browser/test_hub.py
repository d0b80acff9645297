"""The configuration in docs/jupyterhub.md, under a real hub on loopback.

A test cannot make system accounts, so it replaces the logins, the homes, the ports and TLS.
"""

import re
import secrets
import shutil
import socket
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import ROOT, Lab
from tests.browser.servers import (
    WINDOW,
    chromium,
    keep_cells_on_the_page,
    require,
    running,
    step_once,
)
from tests.course.setups import START, private_home

PASSWORD = secrets.token_hex()
PROXY = shutil.which("configurable-http-proxy")
PROGRAMS = Path(sys.executable).parent
IN_PLACE_OF_ACCOUNTS = """
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url, c.ConfigurableHTTPProxy.api_url = {urls!r}
c.JupyterHub.ssl_cert = c.JupyterHub.ssl_key = ""
c.ConfigurableHTTPProxy.command = [{proxy!r}]
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.env_keep = ["PATH", "PYTHONPATH"]
"""


def free_urls(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    urls = [f"http://127.0.0.1:{held.getsockname()[1]}" for held in sockets]
    for held in sockets:
        held.close()
    return urls


@pytest.fixture
def hub():
    reason = "This needs jupyterhub, and npm's configurable-http-proxy on the PATH"
    require(PROXY and find_spec("jupyterhub"), reason)
    page = (ROOT / "docs" / "jupyterhub.md").read_text(encoding="utf-8")
    [documented] = re.findall(r"```python\n(.*?)```", page, re.S)
    with tempfile.TemporaryDirectory(dir="/tmp") as name:  # a socket's path must be short
        folder, urls = Path(name), free_urls(3)
        (folder / "jupyterhub_config.py").write_text(
            documented.replace("/opt/course/bin", str(PROGRAMS))
            + IN_PLACE_OF_ACCOUNTS.format(
                urls=urls, proxy=PROXY, password=PASSWORD, homes=f"{folder}/{{username}}"
            )
        )
        log, variables = folder / "log", private_home(folder) | {"PYTHONPATH": str(ROOT)}
        with running([PROGRAMS / "jupyterhub"], log, cwd=folder, env=variables) as process:
            deadline = time.monotonic() + 90
            while "JupyterHub is now running" not in log.read_text():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield urls[0], folder


def log_in(browser, url, name, password=PASSWORD):
    page = browser.new_page(viewport=WINDOW, ignore_https_errors=True)
    page.goto(url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click(timeout=120_000)
    return page


def test_each_learner_gets_a_copy_with_live_widgets_and_large_uploads(hub):
    url, homes = hub
    with chromium() as browser:
        pages = {}
        for name in "ann", "bob":
            keep_cells_on_the_page(homes / name / ".jupyter")
            pages[name] = page = log_in(browser, url, name)
            page.wait_for_url(f"{url}/user/{name}/lab/tree/{START}*", timeout=120_000)
            expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle", timeout=60_000)
            assert (homes / name / "clustering-course" / START).is_file()
        assert pages["bob"].request.get(f"{url}/user/ann/api/contents").status == 403

        page = pages["ann"]
        source = "import ipywidgets as w\nup, size = w.FileUpload(), w.Label()\n"
        source += (
            "up.observe(lambda _: setattr(size, 'value', f'{up.value[0].size} bytes'), 'value')"
        )
        page.locator(".jp-CodeCell .cm-content").nth(1).fill(f"{source}\nw.HBox([up, size])")
        Lab(homes, None, page).run_all()
        step_once(page)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload (0)").click()
        chooser.value.set_files({"name": "a", "mimeType": "text/csv", "buffer": bytes(12_000_000)})
        expect(page.get_by_text("12000000 bytes")).to_be_visible()
        for clutter in "Jupyter news", "Nbgrader":
            expect(page.get_by_text(clutter)).to_have_count(0)
        page.get_by_role("menuitem", name="File", exact=True).click()
        expect(page.get_by_text("Hub Control Panel")).to_be_visible()
