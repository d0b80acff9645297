"""Real JupyterLab, started by the `lessons` command on a copy of the lectures, in Chromium."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
LECTURES = sorted(path.stem for path in (ROOT / "lectures").glob("[0-9][0-9]_*.ipynb"))
CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
expect.set_options(timeout=30_000)


class Lab:
    def __init__(self, folder, server, page):
        self.folder, self.server, self.page = folder, server, page
        self.hosts = set()
        page.on("request", lambda request: self.hosts.add(urlsplit(request.url).hostname))

    def visit(self, path=""):
        self.page.goto(f"{self.server['url']}{path}?token={self.server['token']}&reset")
        self.page.locator(".jp-Notebook:visible .jp-Cell").first.wait_for()
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("Idle")

    def open(self, lecture):
        self.visit(f"lab/tree/lectures/{lecture}.ipynb")

    def open_cells(self, name, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, self.folder / "lectures" / f"{name}.ipynb")
        self.open(name)

    def run_all(self):
        self.page.get_by_role("menuitem", name="Run", exact=True).click()
        self.page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        prompts = self.page.locator(".jp-Notebook:visible .jp-CodeCell .jp-InputPrompt")
        self.page.wait_for_timeout(300)
        expect(prompts.filter(has_text="*")).to_have_count(0, timeout=120_000)

    def close_kernels(self):
        """Each would otherwise keep its memory until the server stops."""
        self.page.goto("about:blank")
        sessions = f"{self.server['url']}api/sessions"
        token = {"Authorization": f"token {self.server['token']}"}
        for session in self.page.request.get(sessions, headers=token).json():
            self.page.request.delete(f"{sessions}/{session['id']}", headers=token)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def running_lab(folder, theme="JupyterLab Light", windowing="contentVisibility"):
    """Nothing of the user's own Jupyter set-up is read or changed."""
    shutil.copytree(ROOT / "lectures", folder / "lectures")
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    private = {name: str(folder / ".private" / name) for name in names}
    settings = Path(private["JUPYTER_CONFIG_DIR"], "lab", "user-settings", "@jupyterlab")
    for plugin, values in {
        "notebook-extension/tracker": {"windowingMode": windowing},
        "apputils-extension/themes": {"theme": theme},
    }.items():
        (settings / plugin).parent.mkdir(parents=True)
        (settings / f"{plugin}.jupyterlab-settings").write_text(json.dumps(values))
    command = [
        shutil.which("lessons", path=Path(sys.executable).parent),
        "--no-browser",
        "--port=0",
    ]
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | private,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        server = _announced(Path(private["JUPYTER_RUNTIME_DIR"]), process, folder / "server.log")
        with chromium() as browser:
            yield Lab(folder, server, browser.new_page(viewport={"width": 1280, "height": 720}))
    finally:
        process.terminate()
        process.wait(60)


def _announced(runtime, process, log):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline and process.poll() is None:
        if any(runtime.glob("jpserver-*-open.html")):  # written once the JSON file is whole
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
