"""The residue, built up one term at a time on a matrix that the learner can edit."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..algorithms.submatrix import Submatrix
from ..data.tables import Table, as_table
from ..errors import InputError
from ..measures.residues import mean_squared_residue, residues
from .captions import Caption, Formula, number, short, term, tex
from .cells import paint, signed, write
from .marks import blank_panel, boxes, heading, label, strokes
from .residue_board import h_formula
from .scenes import GRID_LIMIT, Exploration, choice, grid, slider
from .style import INK

HEADINGS = {
    1: ("Values", "−", "Row means", "=", "Without row levels"),
    2: ("Without row levels", "−", "Column means", "=", "Without either"),
    3: ("Without either", "+", "Overall mean", "=", "Residues"),
    4: ("Residues", "×", "Residues", "=", "Squares"),
}
SENTENCES = {
    1: "Take off each row's mean. What is left is the gene's shape, whatever its level.",
    2: "Take off each column's mean. The overall level has now been taken off twice.",
    3: "Put the overall mean back once. What is left is what the rows do not have in common.",
    4: "The residues of any row or column add up to 0, so we square them before we average.",
}
SYMBOLS = ("a_{ij}", "- a_{iJ}", "- a_{Ij}", "+ a_{IJ}")


def small_table(table: Table, rows: int, columns: int) -> tuple[pd.DataFrame, list[list[str]]]:
    """The table, and distinct names for its rows and columns."""
    frame = as_table(table, gaps=False)
    if len(frame) > rows or frame.shape[1] > columns:
        raise InputError(
            f"This view takes at most {rows} rows and {columns} columns; got {len(frame):,} and "
            f"{frame.shape[1]:,}. Pass a corner, as in table.iloc[:{rows}, :{columns}]."
        )
    names = [[short(name, 6) for name in axis] for axis in frame.axes]
    return frame, [n if len(set(n)) == len(n) else list(map(str, range(len(n)))) for n in names]


class ResidueTerms(Exploration):
    title = "A matrix, the next term of the residue, and the result"
    height = 2.6

    def __init__(self, table: Table) -> None:
        frame, (self.rows, self.columns) = small_table(table, 6, 6)
        if np.abs(frame.to_numpy()).max() > GRID_LIMIT:
            raise InputError(f"This view takes values within ±{GRID_LIMIT:,}. Rescale the table.")
        self.controls = {
            "matrix": grid(self.rows, self.columns, frame.to_numpy()),
            "step": slider("Step", 1, 4, 1, 1),
            "row": choice("Follow row", *self.rows),
            "column": choice("column", *self.columns),
        }

    def layout(self, figure: Figure) -> None:
        n, m = len(self.rows), len(self.columns)
        self.panels = [
            blank_panel(figure, left, left + 0.27, 0.12, 0.86, xlim=(0, m), ylim=(n, 0))
            for left in (0.08, 0.4, 0.72)
        ]
        for i, name in enumerate(self.rows):
            label(self.panels[0], -0.02 * m, i + 0.5, name, ha="right", size=12)
        for ax in self.panels:
            for j, name in enumerate(self.columns):
                label(ax, j + 0.5, 1.08 * n, short(name, 24 // m), size=11)

    def draw(
        self, matrix: tuple[tuple[float, ...], ...], step: int, row: str, column: str
    ) -> Caption:
        a, step = np.array(matrix, dtype=float), int(step)
        i, j, H = self.rows.index(row), self.columns.index(column), mean_squared_residue(a)
        terms = np.broadcast_arrays(a, a.mean(axis=1, keepdims=True), a.mean(axis=0), a.mean())
        r = residues(a) if H else 0 * a
        totals = [a, a - terms[1], a - terms[1] - terms[2], r, r**2]
        shown = totals[step - 1], terms[step] if step < 4 else r, totals[step]
        for ax, values, title in zip(self.panels, shown, HEADINGS[step][::2], strict=True):
            paint(ax, signed(values, 1.3 * max(np.abs(a).max(), np.abs(values).max())))
            write(ax, values, 15, digits=2)
            heading(ax, title)
            strokes(ax, boxes(j, j + 1, i, i + 1), INK, 2.5, clip_on=False)
        for ax, sign in zip(self.panels, HEADINGS[step][1::2], strict=False):
            label(ax, 1.093, 0.5, sign, size=24, transform=ax.transAxes)

        sentence = f"{SENTENCES[step]} This matrix has H = {number(H)}."
        if step == 4:
            return Caption(sentence, h_formula(Submatrix.whole(a)))
        signs = ["", "-", "-", "+"][: step + 1]
        numbers = " ".join(f"{s} {term(t[i, j])}" for s, t in zip(signs, terms, strict=False))
        name, symbols = "r_{ij}" if step == 3 else r"\text{so far}", " ".join(SYMBOLS[: step + 1])
        return Caption(sentence, Formula(name, symbols, numbers, tex(totals[step][i, j])))
