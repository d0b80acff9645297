"""A learner's first hour, from a wheel and far from the clone."""

import os
import re
import shutil
import sys

import nbformat
from playwright.sync_api import expect

from tests.browser.lab import Lab, _announced
from tests.browser.servers import WINDOW, chromium, keep_cells_on_the_page, running, step_once
from tests.course.setups import (
    EXERCISE,
    ROOT,
    Python,
    build_wheel,
    pip_install,
    private_home,
    succeed,
)


def install(folder):
    """CI has a network, so there the wheel gets just the libraries that it asks for."""
    python, wheel = Python(folder / "python"), build_wheel(ROOT, folder)
    if os.environ.get("CI"):
        succeed(sys.executable, "-m", "uv", "pip", "install", "--python", python.program, wheel)
    else:
        pip_install(python.borrow_libraries("kernels", "lab", "labextensions"), wheel)
    return shutil.which("lessons", path=python.programs)


def test_the_wheel_copies_and_opens_the_course_and_runs_a_lesson_and_a_check(tmp_path):
    home, log = tmp_path / "Zoë's home", tmp_path / "log"
    mine, place = home / "clustering-course", {"env": private_home(home), "cwd": home}
    keep_cells_on_the_page(home / "config")
    with chromium() as browser:
        lessons = install(tmp_path)
        with running([lessons, "--no-browser", "--port=0"], log, **place) as process:
            server = _announced(home / "data" / "runtime", process, log)
            assert f"Your copy of the course is in {mine}" in log.read_text()
            lab = Lab(mine, server, browser.new_page(viewport=WINDOW))
            lab.open("03_linkage")
            lab.run_all()
            step_once(lab.page)
            expect(lab.page.locator("[data-mime-type$='jupyter.stderr']")).to_have_count(0)

            notebook = nbformat.read(mine / EXERCISE, 4)
            [cell] = [cell for cell in notebook.cells if "def average_update" in cell.source]
            cell.source = cell.source.replace("...", "(n_r * d_ir + n_s * d_is) / (n_r + n_s)")
            nbformat.write(notebook, mine / EXERCISE)
            lab.visit(f"lab/tree/{EXERCISE}")
            lab.run_all()
            outputs = lab.page.locator(".jp-Notebook:visible .jp-OutputArea-output")
            expect(outputs.filter(has_text=re.compile(r"^\W*Right\."))).to_have_count(1)
    assert "No fault found" in succeed(lessons, "doctor", **place)
