"""Run an algorithm with the learner's step in it, and find where that run leaves the right one."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..algorithms.steps import Step
from ..views.listing import lit_lines, pseudocode
from .attempts import result_of
from .values import departure


@contextmanager
def swapped(owner: Any, name: str, replacement: Callable[..., Any]) -> Iterator[None]:
    """Inside the block, a module's function or a class's method is `replacement`."""
    original = inspect.getattr_static(owner, name)
    setattr(owner, name, replacement)
    try:
        yield
    finally:
        setattr(owner, name, original)


def first_departure(found: Sequence[Step], right: Sequence[Step], tolerance: float) -> int | None:
    for index, (one, other) in enumerate(zip(found, right, strict=False)):
        if (
            type(one) is not type(other)
            or departure(_data(one), _data(other), tolerance) is not None
        ):
            return index
    return None


def line_of(step: Step) -> str:
    """The step's line of pseudocode."""
    return pseudocode(step.place.source).get(lit_lines(step.place)[0], "").strip()


def _data(step: Step) -> list[Any]:
    """Fields that are not plain data, such as the rule itself, are left out."""
    return [result_of(lambda v=v: v).value for name, v in vars(step).items() if name != "place"]
