"""Collect what a learner's code gives. Nothing here knows a right answer or gives a mark."""

import copy
import io
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, NamedTuple

from .borrowing import Rules, watching
from .values import BLANK, plain


class OutOfTime(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


class Result(NamedTuple):
    value: Any = None
    error: str = ""


class Attempt(NamedTuple):
    """One result for a value; for a function, one a case."""

    results: Sequence[Result]
    borrowed: str = ""  # the library function that did the work


class Request(NamedTuple):
    """What to fetch from a notebook: the value of `name` or, given cases, its results on them."""

    name: str
    cases: Sequence[tuple[Any, ...]] | None = None
    rules: Rules = Rules()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Counts processor time, so a busy machine fails nobody. Windows has no such timer."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def stop(*_: Any) -> None:
        raise OutOfTime(f"it was stopped after {seconds:g} s. Does a loop never end?")

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@contextmanager
def quietly() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        yield


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]


def result_of(function: Callable[..., Any], *arguments: Any) -> Result:
    try:
        with quietly():
            return Result(plain(function(*copy.deepcopy(arguments))))
    except NotImplementedError:
        return Result(BLANK)
    except (Exception, SystemExit) as error:
        return Result(error=described(error))


def collect(request: Request, namespace: Mapping[str, Any], seconds: float) -> Attempt:
    answer = namespace.get(request.name, ...)
    results: list[Result] = []
    borrowed: list[str] = []

    def watched(*arguments: Any) -> Any:
        with watching(request.rules, borrowed):
            return answer(*arguments)

    try:
        with time_limit(seconds):
            if request.cases is None or answer is ...:
                results.append(result_of(lambda: answer))
            else:
                for case in request.cases:
                    results.append(result_of(watched, *case))
    except OutOfTime as error:
        results.append(Result(error=described(error)))
    return Attempt(results, "".join(borrowed[:1]))
