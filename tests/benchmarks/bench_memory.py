"""The memory that one learner needs for each lesson: their server and their kernel. Linux only."""

import re
import tempfile
from pathlib import Path

import psutil

from tests.browser.lab import ROOT, running_lab

from .timing import Row

AIM = 400  # MB
CLICKS = 8


def megabytes(field, *processes):
    """VmHWM is the peak of resident memory (RSS). RssFile is the libraries that all users share."""
    reports = (Path("/proc", str(process.pid), "status").read_text() for process in processes)
    return sum(int(re.search(rf"{field}:\s+(\d+) kB", text)[1]) for text in reports) * 1024 / 1e6


def work_through(lab, lecture):
    """Run every cell, go some way through each stepper and to its end, and move each slider."""
    lab.open(lecture)
    lab.run_all()
    lab.page.wait_for_timeout(1500)  # for the last widgets to appear
    for stepper in lab.page.locator(".lesson-stepper").all():
        for name in [*["Next step"] * CLICKS, "Last"]:
            stepper.get_by_role("button", name=name, exact=True).evaluate("b => b.click()")
            lab.page.wait_for_timeout(100)
    for handle in lab.page.locator(".lesson-explorer .noUi-handle:visible").all():
        handle.press("ArrowRight")
    lab.page.wait_for_timeout(1500)
    assert not lab.page.locator(".lesson-error").count()


def rows():
    """A new server for each lesson, so that no peak is carried over."""
    for path in sorted((ROOT / "lectures").glob("[0-9][0-9]_*.ipynb")):
        with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
            work_through(lab, path.stem)
            server = psutil.Process(lab.server["pid"])
            [kernel] = server.children(recursive=True)
            own, shared = megabytes("VmHWM", server), megabytes("RssFile", server, kernel)
            job = f"Peak RSS, {path.stem} (server {own:.0f} MB; libraries {shared:.0f} MB)"
            yield Row(job, megabytes("VmHWM", server, kernel), "The aim", AIM, 1, "MB")
