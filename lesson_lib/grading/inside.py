"""The process that runs a submission. It reports plain answers, and is trusted with nothing.

The job comes on standard input. Each report is a line of JSON on standard output.
"""

import builtins
import json
import os
import pickle
import sys
import types
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import lesson_lib as ll

from .attempts import OutOfTime, Request, collect, described, time_limit
from .values import unpack

MOST_FILE_BYTES = 20_000_000


class Job(NamedTuple):
    cells: dict[str, str]  # by their names, such as "cell 3"
    requests: Sequence[Request]
    numbers: dict[str, Any]
    seconds: float
    megabytes: int


class GradedWorkbook:
    """Takes the place of `work`: it gives the roster's numbers, whatever the notebook says."""

    def __init__(self, numbers: dict[str, Any]) -> None:
        self.numbers = numbers

    def given(self, name: str) -> Any:
        return unpack(self.numbers[name])

    def check(self, *_: Any) -> None:
        """Checks are made outside."""

    watch = progress = check


class Shell:
    """As much of IPython as homework needs. Magics that wrap code run it; others do nothing."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    def run(self, source: str) -> None:
        try:
            code = compile(source, "cell", "exec")
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager

            code = compile(TransformerManager().transform_cell(source), "cell", "exec")
        exec(code, self.namespace)

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("time", "capture", "prun"):
            self.run(body)

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "time":
            self.run(line)

    def system(self, command: str) -> None:
        """There is no shell."""


def limit(megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_FILE_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    job: Job = pickle.load(sys.stdin.buffer)
    channel, dumps = os.fdopen(os.dup(1), "w"), json.dumps

    def report(*parts: Any) -> None:
        channel.write(dumps(parts) + "\n")
        channel.flush()

    limit(job.megabytes)
    for stream in range(3):  # so that input() fails at once, and printing costs nothing
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    sys.modules["__main__"] = notebook = types.ModuleType("__main__")
    namespace, work = vars(notebook), GradedWorkbook(job.numbers)
    shell = Shell(namespace)
    vars(ll)["problem_set"] = lambda *_, **__: work
    vars(builtins)["display"] = lambda *_, **__: None
    namespace.update(np=np, pd=pd, ll=ll, work=work, get_ipython=lambda: shell)

    for name, source in job.cells.items():
        report("starts", name, None)
        try:
            with time_limit(job.seconds):
                shell.run(source)
        except (Exception, SystemExit, KeyboardInterrupt, OutOfTime) as error:
            report("fails", name, described(error))
    for request in job.requests:
        report("starts", request.name, None)
        report("gives", request.name, collect(request, namespace, job.seconds))
    os._exit(0)  # without waiting for any thread that the notebook started
