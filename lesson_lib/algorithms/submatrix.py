"""Some rows I and columns J of a matrix, with the scores that steer Cheng and Church's search."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..data.tables import Floats, Ints, Mask
from ..measures.residues import h_of, residues, rounding
from .ties import TIE

ROWS, COLUMNS = 0, 1  # the two axes
Marks = Sequence[NDArray[np.int8]]  # for each axis: 1 a member, -1 an inverted row, 0 an outsider


class Submatrix:
    """It never changes: a move makes a new one."""

    def __init__(self, matrix: Floats, marks: Marks) -> None:
        self.matrix, self.marks = matrix, marks
        rows, columns = (marks[ROWS] != 0).nonzero()[0], marks[COLUMNS].nonzero()[0]
        self.members, self.shape = (rows, columns), (len(rows), len(columns))
        self.signs = marks[ROWS][rows]
        self.values = _cells(matrix, rows, columns)
        if -1 in self.signs:
            self.values *= self.signs[:, None]
        self.residues = residues(self.values)
        self.H = h_of(self.residues, self.values)

    @classmethod
    def whole(cls, matrix: Floats) -> "Submatrix":
        return cls(matrix, [np.ones(size, np.int8) for size in matrix.shape])

    def moved(self, axis: int, positions: Ints | list[int], mark: int) -> "Submatrix":
        """With these rows or columns taken out (0) or put in (1 or -1)."""
        marks = [old.copy() for old in self.marks]
        marks[axis][positions] = mark
        return Submatrix(self.matrix, marks)

    def scores(self, axis: int) -> Floats:
        """d(i) for each of its rows, or e(j) for each of its columns."""
        return _mean_squares(self.residues if axis == ROWS else self.residues.T)

    def trial_residues(self, axis: int, sign: int = 1) -> Floats:
        """The residues of every row (or column) of the matrix against this one's pattern."""
        rows, columns = self.members
        if axis == ROWS:  # -a - pattern is -(a + pattern)
            offsets = self.matrix.T[columns].T - sign * self.values.mean(axis=0)
        else:
            offsets = self.matrix.T.take(rows, axis=1) * self.signs - self.values.mean(axis=1)
        offsets -= offsets.mean(axis=1, keepdims=True)
        return offsets if sign > 0 else np.negative(offsets, out=offsets)

    def above(self, axis: int, limit: float) -> Ints:
        """The members that score more than `limit`."""
        return self.members[axis][self.scores(axis) > limit * (1 + TIE)]

    def fitting(self, axis: int, sign: int) -> Ints:
        """The outsiders that score at most H. One with a gap scores NaN, so it never fits."""
        scores = _mean_squares(self.trial_residues(axis, sign))
        fits = scores <= self.H * (1 + TIE) + rounding(self.values)
        return (fits & (self.marks[axis] == 0)).nonzero()[0]


def gap_free(matrix: Floats, marks: Marks) -> Submatrix | None:
    """Drop the row or column with the largest share of gaps until no gap is left."""
    marks = [mark.copy() for mark in marks]
    members = [mark.nonzero()[0] for mark in marks]
    gaps: Mask = np.isnan(_cells(matrix, *members))
    counts, size = [gaps.sum(axis=1), gaps.sum(axis=0)], list(gaps.shape)
    while counts[ROWS].any():
        axis = int(counts[COLUMNS].max() / size[ROWS] > counts[ROWS].max() / size[COLUMNS])
        if size[axis] == 2:
            axis = 1 - axis
        if size[axis] == 2:
            return None
        worst = counts[axis].argmax()
        line = (gaps, gaps.T)[axis][worst]
        counts[1 - axis] -= line
        line[:] = counts[axis][worst] = marks[axis][members[axis][worst]] = 0
        size[axis] -= 1
    return Submatrix(matrix, marks)


def _cells(matrix: Floats, rows: Ints, columns: Ints) -> Floats:
    """A copy that is stored column by column, which makes sums quicker in a tall table."""
    cells = matrix.T.take(rows, axis=1)
    return (cells if len(columns) == len(cells) else cells.take(columns, axis=0)).T


def _mean_squares(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows) / rows.shape[1]
