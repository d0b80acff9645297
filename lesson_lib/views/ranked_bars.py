"""The few numbers that a step chooses between, as labelled bars."""

from collections.abc import Collection

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .captions import number, short
from .marks import blank_panel, heading, label, strokes
from .style import BLUE, GREY, HIGHLIGHT, INK, ORANGE

ROWS = 8
LEFT, RIGHT = 0.33, 0.8  # of the bars; names go before them and values after


class RankedBars:
    def __init__(self, figure: Figure, left: float, right: float) -> None:
        self.ax = blank_panel(figure, left, right, xlim=(0, 1), ylim=(ROWS + 0.3, -0.6))

    def draw(
        self,
        title: str,
        names: Collection[object],
        values: ArrayLike,
        lit: int | None = None,
        threshold: float | None = None,
    ) -> None:
        """The first rows only. A bar is blue if it is above the threshold, or else above 0."""
        ax, shown = self.ax, np.asarray(values, dtype=float)[:ROWS]
        heading(ax, title)
        if not len(shown):
            return
        bar = threshold if threshold is not None and np.isfinite(threshold) else 0
        low, high = min(0, bar, shown.min()), max(0, bar, shown.max())
        zero, mark, *ends = np.interp([0, bar, *shown], [low, high + (high == low)], [LEFT, RIGHT])
        flat = {"solid_capstyle": "butt"}
        if lit is not None:
            strokes(ax, [[(0, lit), (1, lit)]], HIGHLIGHT, 24, zorder=1, **flat)
        bars = np.array([[(zero, row), (end, row)] for row, end in enumerate(ends)])
        strokes(ax, bars[shown > bar], BLUE, 14, **flat)
        strokes(ax, bars[shown <= bar], ORANGE, 14, **flat)
        for row, (name, value) in enumerate(zip(names, shown, strict=False)):
            label(ax, LEFT - 0.02, row, short(name, 11), ha="right", size=12)
            label(ax, 0.99, row, number(value, 3), ha="right", size=12)
        bottom = len(shown) - 0.5
        strokes(ax, [[(zero, -0.5), (zero, bottom)]], GREY, 1)
        if bar:
            strokes(ax, [[(mark, -0.5), (mark, bottom)]], INK, 2, linestyle="--")
            label(ax, mark, bottom + 0.45, f"threshold {number(bar, 3)}", size=12)
        elif len(names) > ROWS:
            label(ax, 0.55, ROWS, f"and {len(names) - ROWS:,} more", size=12, color=GREY)
