"""Some rows I and columns J of a matrix, with the scores that steer Cheng and Church's search."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.tables import Floats, Ints, Mask
from ..measures.residues import beyond_rounding, residues, rounding

ROWS, COLUMNS = 0, 1  # the two axes
TIE = 1e-9  # scores within this share of each other count as equal


@dataclass(frozen=True, eq=False)
class Submatrix:
    """`marks[axis]` has 1 for a member, -1 for an inverted row and 0 for an outsider."""

    matrix: Floats
    marks: tuple[Ints, Ints]

    @classmethod
    def whole(cls, matrix: Floats) -> "Submatrix":
        return cls(matrix, (np.ones(len(matrix), np.intp), np.ones(matrix.shape[1], np.intp)))

    def moved(self, axis: int, positions: Ints | list[int], mark: int) -> "Submatrix":
        """A new submatrix, with these rows or columns taken out (0) or put in (1 or -1)."""
        marks = [old.copy() for old in self.marks]
        marks[axis][positions] = mark
        return replace(self, marks=(marks[ROWS], marks[COLUMNS]))

    @cached_property
    def members(self) -> tuple[Ints, Ints]:
        return np.flatnonzero(self.marks[ROWS]), np.flatnonzero(self.marks[COLUMNS])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.members[ROWS]), len(self.members[COLUMNS])

    @cached_property
    def values(self) -> Floats:
        """Its cells, with inverted rows negated."""
        rows, columns = self.members
        return self.matrix[rows].take(columns, axis=1) * self.marks[ROWS][rows, None]

    @cached_property
    def residues(self) -> Floats:
        return residues(self.values)

    @cached_property
    def H(self) -> float:
        return beyond_rounding(np.mean(self.residues**2), self.values)

    def scores(self, axis: int) -> Floats:
        """d(i) for each of its rows, or e(j) for each of its columns."""
        return np.mean(self.residues**2, axis=1 - axis)

    def trial_residues(self, axis: int, sign: int = 1) -> Floats:
        """The residues of every row (or column) of the matrix against this one's pattern."""
        rows, columns = self.members
        if axis == ROWS:
            offsets = sign * self.matrix[:, columns] - self.values.mean(axis=0)
        else:
            offsets = self.matrix[rows].T * self.marks[ROWS][rows] - self.values.mean(axis=1)
        return offsets - offsets.mean(axis=1, keepdims=True)

    def above(self, axis: int, limit: float) -> Ints:
        """The members that score more than `limit`."""
        return self.members[axis][self.scores(axis) > limit * (1 + TIE)]

    def fitting(self, axis: int, sign: int) -> Ints:
        """The outsiders that score at most H. One with a gap scores NaN, so it never fits."""
        scores = np.mean(self.trial_residues(axis, sign) ** 2, axis=1)
        fits = scores <= self.H * (1 + TIE) + rounding(self.values)
        return np.flatnonzero(fits & (self.marks[axis] == 0))

    def without(self, gaps: Mask) -> "Submatrix":
        """Drop the row or column with the largest share of gaps until no gap is left."""
        inside = gaps & np.outer(self.marks[ROWS] != 0, self.marks[COLUMNS] != 0)
        counts, size = [inside.sum(axis=1), inside.sum(axis=0)], list(self.shape)
        marks = self.marks[ROWS].copy(), self.marks[COLUMNS].copy()
        while counts[ROWS].any():
            axis = int(counts[COLUMNS].max() / size[ROWS] > counts[ROWS].max() / size[COLUMNS])
            if size[axis] <= 2 < size[1 - axis]:
                axis = 1 - axis
            worst = counts[axis].argmax()
            counts[1 - axis] -= (inside, inside.T)[axis][worst] & (marks[1 - axis] != 0)
            counts[axis][worst] = marks[axis][worst] = 0
            size[axis] -= 1
        return replace(self, marks=marks)
