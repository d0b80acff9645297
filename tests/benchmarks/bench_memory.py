"""The memory that one learner needs for each lesson under JupyterHub: server and kernel."""

import re
import sys
from pathlib import Path

import psutil

from tests.browser.hub import CAN_RUN, NEEDS, running_hub
from tests.browser.lab import ROOT
from tests.browser.servers import chromium

from .timing import Row

AIM = 400  # MB
CLICKS = 8


def megabytes(field, *processes):
    """VmHWM is the peak of resident memory (RSS). RssFile is the libraries that all users share."""
    reports = (Path("/proc", str(process.pid), "status").read_text() for process in processes)
    return sum(int(re.search(rf"{field}:\s+(\d+) kB", text)[1]) for text in reports) * 1024 / 1e6


def work_through(lab):
    """Run every cell, go some way through each stepper and to its end, and move each slider."""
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
    """A new learner for each lesson, so that no peak is carried over."""
    if not CAN_RUN:
        print(f"Memory is not measured. {NEEDS}.", file=sys.stderr)
        return
    with running_hub() as hub, chromium() as browser:
        for path in sorted((ROOT / "lectures").glob("[0-9][0-9]_*.ipynb")):
            lab = hub.log_in(browser, f"learner{path.stem[:2]}", f"lab/tree/lectures/{path.name}")
            work_through(lab)
            children = psutil.Process(hub.process.pid).children()
            server = max(children, key=psutil.Process.create_time)  # the newest
            [kernel] = server.children()
            peak = megabytes("VmHWM", server, kernel)
            private = peak - megabytes("RssFile", server, kernel)
            parts = f"server {megabytes('VmHWM', server):.0f} MB; not shared {private:.0f} MB"
            yield Row(f"Peak RSS, {path.stem} ({parts})", peak, "The aim", AIM, 1, "MB")
            lab.page.close()
            server.terminate()
            kernel.wait(60)
