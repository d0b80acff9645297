"""An algorithm is written once, as a generator that yields a record of each thing it does.

Call it and you get its result. Call its `.steps` and you get the records, for the stepper.
Comments that start with `#:` are its pseudocode: a step belongs to the last one above its `yield`.
"""

import copy
import functools
import inspect
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from types import CodeType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Place(NamedTuple):
    """Where a step comes from."""

    source: str = ""  # of the generator that yielded it
    line: int = 0  # of the yield, counted from 0 within that source
    steps_before: int = 0
    steps_after: int = 0


@dataclass(frozen=True, eq=False)
class Step:
    place: Place = field(default=Place(), kw_only=True, repr=False)


Run = Generator[Step, None, Result]


class Algorithm(Generic[Arguments, Result]):
    """The decorator that makes a generator of steps callable for its result."""

    def __init__(self, generator: Callable[Arguments, Run[Result]]) -> None:
        functools.update_wrapper(self, generator)
        self.run = generator  # one algorithm uses another with `yield from other.run(...)`

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        run = self.run(*args, **kwargs)
        try:
            while True:
                next(run)
        except StopIteration as end:
            return end.value

    def steps(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> tuple[Any, ...]:
        """Every step of a run on a private copy of the arguments."""
        run = self.run(*copy.deepcopy(args), **copy.deepcopy(kwargs))
        found = [(_read_only(step), _paused_at(run)) for step in run]
        return tuple(
            replace(step, place=Place(source, line, number, len(found) - number - 1))
            for number, (step, (source, line)) in enumerate(found)
        )


def _read_only(step: Step) -> Step:
    for value in vars(step).values():
        if isinstance(value, np.ndarray):
            value.setflags(write=False)
    return step


def _paused_at(run: Any) -> tuple[str, int]:
    while inspect.isgenerator(run.gi_yieldfrom):
        run = run.gi_yieldfrom
    return _source(run.gi_code), run.gi_frame.f_lineno - run.gi_code.co_firstlineno


@functools.cache
def _source(code: CodeType) -> str:
    return inspect.getsource(code)
