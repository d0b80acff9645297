"""Choose rows and columns by hand, and watch H."""

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.submatrix import Submatrix
from ..data.tables import Table
from .captions import Caption, counted, number
from .marks import label
from .residue_board import NAMED_COLUMNS, NAMED_ROWS, ResidueBoard, h_formula
from .residue_terms import small_table
from .scenes import Exploration, picks


class PickSubmatrix(Exploration):
    title = "The chosen rows and columns, with their residues and scores"

    def __init__(self, table: Table) -> None:
        frame, (rows, columns) = small_table(table, NAMED_ROWS, NAMED_COLUMNS)
        self.values = frame.to_numpy()
        self.board = ResidueBoard(frame, Submatrix.whole(self.values))
        self.controls = {
            "rows": picks("Rows", rows, range(len(rows))),
            "columns": picks("Columns", columns, range(len(columns))),
        }

    def layout(self, figure: Figure) -> None:
        self.board.layout(figure, 0.03, 0.95)

    def draw(self, rows: tuple[int, ...], columns: tuple[int, ...]) -> Caption:
        if not rows or not columns:
            ax = self.board.residues
            label(ax, 0.5, 0.5, "nothing is chosen", transform=ax.transAxes)
            return Caption("Switch on at least one row and one column.")
        n, m = self.values.shape
        marks = [np.isin(range(k), on).astype(np.int8) for k, on in [(n, rows), (m, columns)]]
        block = Submatrix(self.values, marks)
        self.board.draw(block)
        sentence = (
            f"{counted(len(rows), 'row')} and {counted(len(columns), 'column')} have "
            f"H = {number(block.H)}."
        )
        if min(block.shape) == 1:
            sentence += " A single row or column always scores 0, so it shows nothing."
        return Caption(sentence, h_formula(block))
