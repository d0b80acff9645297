"""What alpha trades: fewer moves against a rougher result."""

import functools

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.node_moves import Bulk, Move, Scored, node_deletion
from ..algorithms.submatrix import ROWS
from ..data.tables import Table
from .captions import Caption, Formula, counted, number, tex
from .marks import label, panel, strokes
from .scenes import Exploration, slider_over
from .style import BLUE, ORANGE, PALE, PURPLE


class BulkDeletion(Exploration):
    title = "H against the rows left, as bulk and single deletions shrink the table"
    height = 3.4
    controls = {"alpha": slider_over("α", (1, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 3, 5), 1.2)}

    def __init__(self, table: Table, delta: float) -> None:
        self.single = node_deletion.steps(table, delta)
        self.start, self.delta = self.single[0].block, delta
        self.run = functools.cache(lambda a: node_deletion.steps(self.single[0].frame, delta, a))

    def layout(self, figure: Figure) -> None:
        self.ax = ax = panel(figure, 0.1, 0.74, 0.18, 0.96, xlabel="rows left", ylabel="H")
        rows, top = self.start.shape[ROWS], max(self.start.H, self.delta) or 1
        ax.set(xlim=(1.03 * rows, 0), ylim=(0, 1.08 * top))
        strokes(ax, [self._path(self.single)], PALE, 5, label="single deletion alone")
        strokes(ax, [[(2 * rows, self.delta), (0, self.delta)]], PURPLE, linestyle="--")
        label(ax, -0.015 * rows, self.delta, "δ", color=PURPLE, size=15, ha="left")
        ax.plot([], [], "o-", color=ORANGE, label="in bulk")
        ax.plot([], [], color=BLUE, label="then singly")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

    def draw(self, alpha: float) -> Caption:
        steps = self.run(alpha)
        path, bulk = self._path(steps), sum(isinstance(step, Bulk) for step in steps)
        strokes(self.ax, [path[bulk:]], BLUE, 2.5)
        strokes(self.ax, [path[: bulk + 1]], ORANGE, 2.5, marker="o", markersize=7)
        result = "no bicluster"
        for found in steps[-1].found:
            n, m = found.table.shape
            result = f"{n:,} rows and {m} columns ({n * m:,} cells), with H = {number(found.score)}"
        sentence = (
            f"{counted(bulk, 'bulk deletion')} and "
            f"{counted(len(path) - 1 - bulk, 'single deletion')} "
            f"leave {result}."
        )
        numbers, limit = rf"{tex(alpha)} \times {tex(self.start.H)}", tex(alpha * self.start.H)
        return Caption(sentence, Formula(r"\text{first limit}", r"\alpha H", numbers, limit))

    def _path(self, steps: tuple[object, ...]) -> np.ndarray:
        """The rows left and H, at the start and after each move."""
        gone = [len(s.positions) * (s.axis == ROWS) for s in steps if isinstance(s, Move)]
        H = [self.start.H, *(s.H for s in steps if isinstance(s, Scored))]
        return np.column_stack([self.start.shape[ROWS] - np.cumsum([0, *gone]), H])
