"""A speed trick: after one row goes, update the scores instead of working them out again.

Let x be the residues at the last fresh start, and c the column means of the rows of x that are
left. A row's level does not depend on other rows, so the residues are now x - c. Hence

    |J| d(i) = |x_i|^2 - 2 x_i . c + |c|^2,

which takes one product. Deleting row i lowers the sum of all squares by |J| d(i) n / (n - 1), and
never raises a column's, so the columns need a second look only when one of them could win.
"""

import numpy as np

from .submatrix import COLUMNS, ROWS, Submatrix
from .ties import TIE


class RunningScores:
    def __init__(self, block: Submatrix, delta: float) -> None:
        self.delta = delta
        self._start(block)

    def _start(self, block: Submatrix) -> None:
        self.block, self.H, (self.n, self.m) = block, block.H, block.shape
        self.x, self.sums, self.gone = block.residues, np.zeros(self.m), list[int]()
        self.half_norms = block.scores(ROWS) * (self.m / 2)
        self.squares = block.scores(COLUMNS) * self.n  # summed down each column of x
        self.column_bound = np.inf  # no column's sum of squares is above this

    def worst(self) -> tuple[int, int]:
        """The axis and position of the largest score. A tie goes to the first row."""
        c = self.sums / self.n
        part = self.half_norms - self.x.dot(c)  # the part of |J| d(i) / 2 that depends on i
        top = part.item(part.argmax())
        self.d = (2 * top + float(c.dot(c))) / self.m
        if self.m > 2 and (self.n == 2 or self.d * self.n < self.column_bound):
            e = self.squares / self.n - c * c
            largest = e.item(e.argmax())
            self.column_bound = largest * self.n
            if self.n == 2 or self.d < largest * (1 - TIE):
                column = (e >= largest * (1 - TIE)).argmax()
                return COLUMNS, self.block.members[COLUMNS].item(column)
        self.row = (part >= top - TIE * self.d * self.m / 2).argmax()
        return ROWS, self.block.members[ROWS].item(self.row)

    def remove(self, axis: int, position: int) -> None:
        """Take out what `worst` has just returned."""
        if axis == COLUMNS:
            self._start(self.submatrix(position))
            return
        self.gone.append(position)
        row = self.x[self.row]
        self.sums -= row
        self.squares -= row * row
        self.half_norms[self.row], n = -np.inf, self.n
        self.H, self.n = (n * self.H - self.d * n / (n - 1)) / (n - 1), n - 1
        # Running sums lose digits as they shrink, and the last comparison must be exact.
        if max(self.delta * (1 + TIE), self.block.H / 100) >= self.H or len(self.gone) > n + 100:
            self._start(self.submatrix())

    def submatrix(self, *without_columns: int) -> Submatrix:
        if not self.gone and not without_columns:
            return self.block
        marks = [mark.copy() for mark in self.block.marks]
        marks[ROWS][self.gone] = marks[COLUMNS][list(without_columns)] = 0
        return Submatrix(self.block.matrix, marks)
