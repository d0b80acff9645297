"""A quantity that an algorithm improves, drawn as far as the current step."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .captions import number
from .marks import heading, padded, panel
from .style import HIGHLIGHT, INK


class Progress:
    def __init__(self, name: str, across: str, x: ArrayLike, y: ArrayLike) -> None:
        self.name, self.across, self.x, self.y = name, across, np.asarray(x), np.asarray(y)

    def layout(self, figure: Figure, left: float, from_zero: bool = False) -> None:
        limits = padded(self.y)
        bottom = 0.6 / figure.get_figheight()
        self.ax = panel(figure, left, 0.98, bottom, 0.91, xlabel=self.across, xlim=padded(self.x))
        self.ax.set_ylim(0 if from_zero else limits[0], limits[1])
        self.ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        self.ax.yaxis.set_major_formatter(self._tick)

    def draw(self, count: int, new: bool = True) -> None:
        """The first `count` values, the last of them marked if it is new."""
        x, y = self.x[:count], self.y[:count]
        heading(self.ax, f"{self.name} {number(y[-1], 5)}" if count else self.name)
        if new:
            self.ax.add_artist(Line2D(x[-1:], y[-1:], color=HIGHLIGHT, marker="o", ms=16))
        self.ax.add_artist(Line2D(x, y, color=INK, marker="o", ms=5 if len(self.x) < 40 else 2))

    def _tick(self, value: float, _: float) -> str:
        """Large values in thousands or millions, to leave room for the panel on the left."""
        for unit, letter in (1e6, "M"), (1e3, "k"):
            if 100 * unit <= np.abs(self.y).max() < 1e10:
                return number(value / unit, 5) + letter
        return number(value, 5)
