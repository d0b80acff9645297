"""Run one submission to its end, starting again without any cell that kills its process."""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO

from ..attempts import Attempt, Result
from ..inside import MOST_FILE_BYTES, Job
from ..values import plain
from .confinement import Confined, Unconfined

MOST_STARTS = 6
PATIENCE = 3  # times a cell's processor time: how long it may take by the clock
SECONDS_TO_START = 60
CELLS_OF_TIME = 10  # a whole submission may take as long as this many of the slowest cells


@dataclass
class Run:
    attempts: dict[str, Attempt] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # by cell
    deaths: dict[str, str] = field(default_factory=dict)  # by cell or question
    ending: str = ""  # why the last process stopped


def run_submission(job: Job, runner: Confined | Unconfined, stop: threading.Event) -> Run:
    run = Run()
    deadline = time.monotonic() + SECONDS_TO_START + CELLS_OF_TIME * PATIENCE * job.seconds
    for _ in range(MOST_STARTS):
        done = run.deaths.keys() | run.attempts.keys()
        left = job._replace(
            cells={name: source for name, source in job.cells.items() if name not in done},
            requests=[request for request in job.requests if request.name not in done],
        )
        if not left.requests or stop.is_set() or time.monotonic() > deadline:
            break
        lines, run.ending = _run_once(left, runner, stop, deadline)
        last = _take_reports(lines, left, run)
        if last is None:
            said = b" ".join(lines[-1:]).decode(errors="replace")[:200]
            run.ending = f"Python did not start ({said or run.ending})"
            break
        if last not in run.attempts:
            run.deaths[last] = run.ending
    return run


def _run_once(
    job: Job, runner: Confined | Unconfined, stop: threading.Event, deadline: float
) -> tuple[list[bytes], str]:
    with (
        tempfile.TemporaryFile() as orders,
        tempfile.TemporaryFile() as reports,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        pickle.dump(job, orders)  # pickles go in only: what comes out is JSON
        orders.seek(0)
        process = runner.start(orders, reports, scratch)
        try:
            ending = _wait(process, reports, PATIENCE * job.seconds, stop, deadline)
        finally:
            if sys.platform != "win32" and process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
        reports.seek(0)
        return reports.read(MOST_FILE_BYTES).splitlines()[:10_000], ending


def _wait(
    process: subprocess.Popen[bytes],
    reports: IO[bytes],
    patience: float,
    stop: threading.Event,
    deadline: float,
) -> str:
    heard, due = 0, time.monotonic() + SECONDS_TO_START
    while not stop.is_set() and time.monotonic() < min(due, deadline):
        with suppress(subprocess.TimeoutExpired):
            return f"the kernel died, with exit code {process.wait(timeout=0.05)}"
        if (size := os.fstat(reports.fileno()).st_size) != heard:
            heard, due = size, time.monotonic() + patience
    return "the kernel stopped answering, and was ended"


def _take_reports(lines: list[bytes], job: Job, run: Run) -> str | None:
    """Keep what is well formed, and return the cell or question that was started last."""
    questions, last = {request.name for request in job.requests}, None
    for line in lines:
        with suppress(ValueError, TypeError, RecursionError, OverflowError):
            match json.loads(line):
                case ["starts", str(name), _] if name in job.cells or name in questions:
                    last = name
                case ["fails", str(name), str(error)] if name in job.cells:
                    run.errors[name] = error[:300]
                case ["gives", str(name), [[_, *_] as results, str(borrowed)]] if name in questions:
                    checked = [Result(plain(v), str(error)[:300]) for v, error in results[:500]]
                    run.attempts[name] = Attempt(checked, borrowed[:100])
    return last
