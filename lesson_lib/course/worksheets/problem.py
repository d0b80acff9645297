"""What a paper problem is, and the helpers that the problems share.

The tables to fill in belong to the `Problem` and the answers to a `Variant`. So every variant has
the same blanks, and their shape cannot hint at an answer.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...algorithms.steps import Run, Step
from ...data.tables import Floats
from ...views.canvas import new_figure
from ...views.captions import Caption, fixed, number, term
from ...views.registry import view_of

Random = np.random.Generator
Rows = Sequence[Sequence[object]]


class Grid(NamedTuple):
    """A ruled table. The first of `columns` heads the names of the rows."""

    title: str
    columns: Sequence[str]
    rows: Sequence[object]
    cells: Rows = ()
    widths: Sequence[int] = ()  # relative; by default the columns are equal
    half: bool = False  # of the page's width
    tall: bool = False  # rows with room for several lines


class Variant(NamedTuple):
    given: Sequence[Grid]
    answers: Sequence[Rows]  # the cells of each blank table; spare rows are left out
    working: Sequence[Caption]
    picture: str = ""  # SVG of what is given
    sketch: str = ""  # SVG of what the student should draw


class Problem(NamedTuple):
    name: str
    title: str
    traces: Sequence[str]  # the algorithms, by their names in `lesson_lib`
    task: Sequence[str]  # paragraphs, with LaTeX between dollar signs
    blanks: Sequence[Grid]
    draw: Callable[[Random], Variant | None]  # None if these numbers would be unfair or dull
    sketch: str = ""  # the heading of a space to draw in


def letters(count: int) -> list[str]:
    return list(ascii_uppercase[:count])


def spelled(members: Iterable[Any]) -> str:
    """Positions 2 and 0 are AC."""
    return "".join(ascii_uppercase[i] for i in sorted(members))


def parted(groups: Iterable[Iterable[Any]]) -> str:
    return " | ".join(sorted(map(spelled, groups)))


def clusters(labels: Any) -> str:
    labels = np.asarray(labels)
    return parted(np.flatnonzero(labels == label) for label in set(labels[labels >= 0]))


def decimals(value: float, places: int = 2) -> str:
    """Rounded, with no trailing zeros. A half rounds away from 0, as it does by hand."""
    return fixed(value + np.sign(value) * 1e-9, places).rstrip("0").removesuffix(".")


def valued(names: Iterable[str], values: Iterable[float], places: int = 2) -> str:
    """As in "A: 1, B: 2.5". A line never breaks between a name and its value."""
    pairs = zip(names, values, strict=True)
    return ", ".join(f"{name}:\N{NO-BREAK SPACE}{decimals(v, places)}" for name, v in pairs)


def exact(value: float) -> str:
    """A given number, in full."""
    return number(value, 10)


def symmetric(upper: Any, size: int, diagonal: float = 0) -> pd.DataFrame:
    """A matrix of genes A, B, ..., from the entries above its diagonal."""
    matrix = np.zeros((size, size))
    matrix[np.triu_indices(size, 1)] = upper
    return pd.DataFrame(matrix + matrix.T + diagonal * np.eye(size), letters(size), letters(size))


def rounded_distances(random: Random, size: int, span: int) -> pd.DataFrame:
    """Of points in a plane, so that some lie in groups. Rounding up keeps detours longer."""
    points = random.uniform(0, span, (size, 2))
    one, other = np.triu_indices(size, 1)
    return symmetric(np.ceil(np.hypot(*(points[one] - points[other]).T)), size)


def correlations(profiles: Floats) -> pd.DataFrame | None:
    """In steps of 0.05, provided that some genes could really have them."""
    size = len(profiles)
    r = np.asarray(np.corrcoef(profiles))[np.triu_indices(size, 1)]
    S = symmetric(np.round(19 * r) / 20, size, diagonal=1)
    return S if np.linalg.eigvalsh(S)[0] > 0.01 else None


def table_of(title: str, frame: pd.DataFrame, half: bool = True) -> Grid:
    cells = [[exact(value) for value in row] for row in frame.to_numpy()]
    return Grid(title, ["", *frame.columns], list(frame.index), cells, half=half)


def added(values: Iterable[float]) -> str:
    """LaTeX for a sum."""
    return " + ".join(map(term, values))


def lead(values: Any) -> float:
    """How far the least value is below the next."""
    least, runner_up, *_ = sorted([*values, np.inf])
    return float(runner_up - least)


def of_kind(steps: Sequence[Step], *kinds: type) -> list[Any]:
    return [step for step in steps if isinstance(step, kinds)]


def first_steps(run: Run[Any], count: int) -> list[Any]:
    """Of a run that is far too long for paper."""
    return list(islice(run, count))


def narrated(steps: Sequence[Step], chosen: Iterable[Step]) -> list[Caption]:
    """The stepper's own sentence and formula for each chosen step.

    A view writes its caption as it draws, so this suits only views that are quick to draw.
    """
    view = view_of(steps)
    view.layout(new_figure())
    return [view.draw(step.place.steps_before) for step in chosen]
