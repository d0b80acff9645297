"""An algorithm is written once, as a generator that yields a record of each thing it does.

Call it and you get its result. Call its `.steps` and you get the records, for the stepper.
Comments that start with `#:` are its pseudocode: a step belongs to the last one above its `yield`.
"""

import copy
import functools
import inspect
from collections.abc import Callable, Generator, Iterator
from dataclasses import FrozenInstanceError, dataclass, field, replace
from types import CodeType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, dataclass_transform

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Place(NamedTuple):
    """Where a step comes from."""

    source: str = ""  # of the generator that yielded it
    line: int = 0  # of the yield, counted from 0 within that source
    steps_before: int = 0
    steps_after: int = 0


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class Record:
    """Every subclass is a frozen dataclass, with no need to say so."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)
        del cls.__setattr__, cls.__delattr__  # or saying so after all would be an error

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")


class Step(Record):
    place: Place = field(default=Place(), kw_only=True, repr=False)


Run = Generator[Step, None, Result]


class Replay(Step):
    """A speed trick: it stands for a run whose result is known, which only `.steps` does again."""

    run: Run[Any]


class Algorithm(Generic[Arguments, Result]):
    """The decorator that makes a generator of steps callable for its result."""

    def __init__(self, generator: Callable[Arguments, Run[Result]]) -> None:
        functools.update_wrapper(self, generator)
        self.run = generator  # one algorithm uses another with `yield from other.run(...)`

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return finish(self.run(*args, **kwargs))

    def steps(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> tuple[Any, ...]:
        """Every step of a run on a private copy of the arguments."""
        found = list(_recorded(self.run(*copy.deepcopy(args), **copy.deepcopy(kwargs))))
        return tuple(
            replace(step, place=Place(source, line, number, len(found) - number - 1))
            for number, (step, (source, line)) in enumerate(found)
        )


def finish(run: Run[Result]) -> Result:
    """Go through the rest of a run, and give its result."""
    try:
        while True:
            next(run)
    except StopIteration as end:
        return end.value


def _recorded(run: Run[Any]) -> Iterator[tuple[Step, tuple[str, int]]]:
    for step in run:
        if isinstance(step, Replay):
            yield from _recorded(step.run)
        else:
            yield _read_only(step), _paused_at(run)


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
