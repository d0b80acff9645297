"""A speed trick: after one row goes, update the scores instead of working them out again.

Let x be the residues at the last fresh start, and c the column means of the rows of x that are
left. A row's level does not depend on other rows, so the residues are now x - c. Hence

    |J| d(i) = |x_i|^2 - 2 x_i . c + |c|^2      and      e(j) = mean of x_ij^2 - c_j^2,

which need two running sums and one product. When a column goes, we start afresh.
"""

import numpy as np

from .submatrix import COLUMNS, ROWS, TIE, Submatrix


class RunningScores:
    def __init__(self, block: Submatrix, delta: float) -> None:
        self.delta = delta
        self._start(block)

    def _start(self, block: Submatrix) -> None:
        self.block, self.H, (self.n, self.m) = block, block.H, block.shape
        self.gone: list[int] = []
        x = block.residues
        self.terms = np.hstack([x, x * x])  # what each row adds to the sums
        self.sums = self.terms.sum(axis=0)
        self.x, self.half_norms = np.asfortranarray(x), self.terms[:, self.m :].sum(axis=1) / 2
        self._score_columns()

    def _score_columns(self) -> float:
        means = self.sums / self.n
        self.c = means[: self.m]
        self.e = means[self.m :] - self.c * self.c
        return self.e.sum() / self.m

    def worst(self) -> tuple[int, int]:
        """The axis and position of the largest score. A tie goes to the first row."""
        part = self.half_norms - self.x @ self.c  # the part of |J| d(i) / 2 that depends on i
        top = part[part.argmax()]
        d, e = (2 * top + self.c @ self.c) / self.m, self.e[self.e.argmax()]
        if self.n > 2 and (self.m == 2 or d >= e * (1 - TIE)):
            self.row = int((part >= top - TIE * d * self.m / 2).argmax())
            return ROWS, self.block.members[ROWS].item(self.row)
        return COLUMNS, self.block.members[COLUMNS].item((self.e >= e * (1 - TIE)).argmax())

    def remove(self, axis: int, position: int) -> None:
        """Take out what `worst` has just returned."""
        if axis == COLUMNS:
            self._start(self.submatrix().moved(COLUMNS, [position], 0))
            return
        self.gone.append(position)
        self.sums -= self.terms[self.row]
        self.half_norms[self.row], self.n = -np.inf, self.n - 1
        self.H = self._score_columns()
        # Running sums lose digits as they shrink, and the last comparison must be exact.
        if max(self.delta * (1 + TIE), self.block.H / 100) >= self.H or len(self.gone) > self.n:
            self._start(self.submatrix())

    def submatrix(self) -> Submatrix:
        return self.block.moved(ROWS, self.gone, 0) if self.gone else self.block
