"""A column of named numbers that fills up as a calculation goes on."""

from collections.abc import Collection, Mapping

from matplotlib.figure import Figure

from .captions import number
from .marks import blank_panel, label, strokes
from .style import HIGHLIGHT


class Ledger:
    def __init__(self, figure: Figure, left: float, right: float, title: str, rows: int) -> None:
        self.ax = blank_panel(
            figure, left, right, 0.05, title=title, xlim=(0, 1), ylim=(rows - 0.5, -0.6)
        )

    def draw(self, lines: Mapping[int, tuple[str, float]], lit: Collection[int]) -> None:
        strokes(
            self.ax, [[(0, row), (1, row)] for row in lit], HIGHLIGHT, 26, solid_capstyle="butt"
        )
        for row, (name, value) in lines.items():
            label(self.ax, 0.03, row, name, ha="left", size=14)
            label(self.ax, 0.97, row, number(value, 3), ha="right", size=14)
