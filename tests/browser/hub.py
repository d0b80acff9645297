"""The configuration in docs/jupyterhub.md, under a real hub on loopback.

A test cannot make system accounts, so it replaces the logins, the homes, the ports and TLS.
"""

import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect

from tests.browser.lab import ROOT, Lab
from tests.browser.servers import (
    WINDOW,
    keep_cells_on_the_page,
    running,
)
from tests.course.setups import private_home

PASSWORD = secrets.token_hex()
PROXY = shutil.which("configurable-http-proxy")
CAN_RUN = PROXY and find_spec("jupyterhub")
NEEDS = "A hub needs jupyterhub, and npm's configurable-http-proxy on the PATH"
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


class Hub(NamedTuple):
    url: str
    homes: Path
    process: subprocess.Popen

    def log_in(self, browser, name, path=""):
        """Ends with a notebook open and its kernel idle."""
        keep_cells_on_the_page(self.homes / name / ".jupyter")
        page = browser.new_page(viewport=WINDOW)
        page.goto(f"{self.url}/hub/login" + (f"?next=/hub/user-redirect/{path}" if path else ""))
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click(timeout=120_000)
        page.locator(".jp-Notebook:visible .jp-Cell").first.wait_for(timeout=120_000)
        expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle", timeout=60_000)
        return Lab(self.homes / name / "clustering-course", None, page)


def free_urls(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    urls = [f"http://127.0.0.1:{held.getsockname()[1]}" for held in sockets]
    for held in sockets:
        held.close()
    return urls


@contextmanager
def running_hub():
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
            yield Hub(urls[0], folder, process)
