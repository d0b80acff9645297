"""What a view must provide for the stepper or the explorer to show it.

`layout` makes the axes, with their limits, ticks and labels, and anything else that never changes.
It is painted once. Whatever `draw` adds (artists or whole axes) is painted over that and then
removed, which is what makes a frame quick. So `draw` must add things, never alter what is there
(except the limits of axes that show no ticks).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from .captions import Caption
from .questions import Question

GRID_LIMIT = 9999


class Scene(ABC):
    title: str  # says what the picture shows; it opens the alt text
    height = 3.7  # inches, at a width of 10; this leaves room for the caption at 1280 x 720
    draw: Callable[..., Caption]

    @abstractmethod
    def layout(self, figure: Figure) -> None: ...


class StepView(Scene):
    """The pictures of one run. It is built from the run's steps, and listed in registry.py."""

    @abstractmethod
    def __init__(self, steps: Sequence[Any]) -> None: ...

    @abstractmethod
    def draw(self, index: int) -> Caption: ...

    @abstractmethod
    def question(self, index: int) -> Question | None:
        """What to ask, over the picture of the step before, ahead of revealing step `index`."""

    @abstractmethod
    def phase(self, index: int) -> object:
        """A value that the consecutive steps of one phase share."""


class Control(NamedTuple):
    kind: str
    label: str
    options: tuple[Any, ...]
    start: Any


def slider(label: str, low: float, high: float, step: float, start: float) -> Control:
    values = np.round(low + step * np.arange(round((high - low) / step) + 1), 10) + 0
    return Control("slider", label, tuple(values.tolist()), start)


def slider_over(label: str, values: Sequence[float], start: float) -> Control:
    return Control("slider", label, tuple(values), start)


def choice(label: str, *options: str) -> Control:
    return Control("choice", label, options, options[0])


def switch(label: str, start: bool = False) -> Control:
    return Control("switch", label, (False, True), start)


def picks(label: str, names: Sequence[str], start: Sequence[int]) -> Control:
    """A button for each name. The value is a tuple of the positions that are switched on."""
    return Control("picks", label, tuple(names), tuple(start))


def grid(rows: Sequence[str], columns: Sequence[str], start: np.ndarray) -> Control:
    """A matrix to type into. The value is a tuple of rows, each within ±`GRID_LIMIT`."""
    return Control("grid", "", (tuple(rows), tuple(columns)), tuple(map(tuple, start.tolist())))


class Exploration(Scene):
    """A picture with controls. `draw` takes one keyword argument for each."""

    controls: Mapping[str, Control]
