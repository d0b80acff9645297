import io
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from lesson_lib.course.site.publish import publish

from ..browser.lab import ROOT, chromium
from ..browser.site import STEP_TIMES, pages_in, reading
from .timing import Row


def seconds_to_publish(site):
    start = time.perf_counter()
    with redirect_stdout(io.StringIO()):
        publish(ROOT, site)
    return time.perf_counter() - start


def page_rows(site):
    with chromium() as browser, reading(browser, site) as reader:
        for name in pages_in(site):
            reader.open(name)
            times = [t for stepper in reader.steppers() for t in stepper.evaluate(STEP_TIMES, True)]
            yield Row(
                f"{name}: all that it loads", 1000 * reader.megabytes(), "the aim", 5000, 1, "kB"
            )
            if times:
                for kind, share in ("median", 50), ("95th percentile", 95):
                    yield Row(
                        f"{name}: a step, {kind}", np.percentile(times, share), "the aim", 20, 1
                    )


def rows():
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        first, unchanged = seconds_to_publish(site), seconds_to_publish(site)
        (site / "index.html").unlink()
        for job, taken in ("nothing changed", unchanged), ("layout", seconds_to_publish(site)):
            yield Row(f"Publishing again: {job}", taken, "the first build", first, unit="s")
        yield from page_rows(site)
