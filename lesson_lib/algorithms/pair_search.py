"""A speed trick: find the best pair without reading the whole matrix. Skip on a first reading.

Each row has a `floor`, and no pair scores less than the mean of its two rows' floors. So if the row
with the lowest floor really holds that score, no pair can beat it. If not, the floor was stale:
raise it and look again. Ties go to the lowest index, even if rounding favours a later pair.
"""

import numpy as np

from ..data.tables import Floats
from ..errors import InputError
from .shrinking import ShrinkingMatrix
from .ties import TREE_TIE


class LeastD(ShrinkingMatrix):
    """A pair's score is its distance."""

    def start_afresh(self) -> None:
        self.floor = self.rows.min(axis=1)

    def closest_pair(self) -> tuple[int, int, float]:
        while True:
            least = self.floor.item(self.floor.argmin())
            if not abs(least) < np.inf:
                raise InputError(f"The linkage rule gave a distance of {least}; it must be finite.")
            tied = least + TREE_TIE * abs(least)
            r = int((self.floor <= tied).argmax())
            scores = self.scores(r)
            best = scores.item(scores.argmin())
            if best <= tied:
                s = int((scores <= tied).argmax())
                return min(r, s), max(r, s), self.rows.item(r, s)
            self.set_floor(r, scores, best)

    def scores(self, r: int) -> Floats:
        return self.rows[r] + self.gone

    def set_floor(self, r: int, scores: Floats, best: float) -> None:
        self.floor[r] = best

    def after_join(self, r: int, s: int, row: Floats, least: float) -> None:
        np.minimum(self.floor, row, out=self.floor)
        self.floor[r], self.floor[s] = least, np.inf


class LeastQ(LeastD):
    """A pair's score is Q / (n - 2) = D(i, j) - u(i) - u(j), where u = R / (n - 2).

    Without `use_totals`, u is 0 and the least D wins.
    """

    def __init__(self, distances: Floats, use_totals: bool) -> None:
        self.use_totals = use_totals
        super().__init__(distances)

    def start_afresh(self) -> None:
        """Sum the rows exactly, which also clears the rounding that `after_join` builds up."""
        np.fill_diagonal(self.rows, 0)
        self.totals = self.rows.sum(axis=1)
        np.fill_diagonal(self.rows, np.inf)
        self.set_u()
        self.floor = (self.rows - self.u).min(axis=1) - self.u

    def set_u(self) -> None:
        self.u = self.totals * (self.use_totals / max(self.count - 2, 1))
        self.minus_u = self.gone - self.u

    def scores(self, r: int) -> Floats:
        scores = self.rows[r] + self.minus_u
        scores -= self.u.item(r)
        return scores

    def set_floor(self, r: int, scores: Floats, best: float) -> None:
        np.minimum(self.floor, scores, out=self.floor)  # the others can no longer lean on row r
        self.floor[r] = best

    def after_join(self, r: int, s: int, row: Floats, least: float) -> None:
        # Row i loses D(i, r) + D(i, s) and gains D(i, t): a net loss of D(i, t) + D(r, s).
        d_rs, old_u = self.d_rs, self.u
        total = (self.totals.item(r) + self.totals.item(s) - (self.count + 1) * d_rs) / 2
        self.totals -= self.rows[r] + d_rs
        self.totals[r] = total
        self.set_u()
        self.floor += 2 * (old_u - self.u)  # so a pair's mean floor moves just as its score does
        self.floor[s] = np.inf
        scores = self.scores(r)
        self.set_floor(r, scores, scores.item(scores.argmin()))
