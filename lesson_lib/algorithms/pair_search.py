"""Speed tricks that find the best pair without reading the whole matrix. Skip on a first reading.

Both keep a `floor` for each row that is never above the row's least entry, and read only the rows
whose floor is low enough to matter. Ties go to the lowest index, even if rounding has made a later
pair look better.
"""

import numpy as np

from ..data.tables import Floats
from ..errors import InputError
from .shrinking import TIE, ShrinkingMatrix


class LeastD(ShrinkingMatrix):
    """Finds the pair with the least distance, each distance raised to `power`."""

    def __init__(self, distances: Floats, power: int) -> None:
        super().__init__(distances)
        if power != 1:
            self.rows **= power
        self.floor = self.rows.min(axis=1)

    def closest_pair(self) -> tuple[int, int, float]:
        floor = self.floor
        while True:
            least = floor.item(floor.argmin())
            if not abs(least) < np.inf:
                raise InputError(f"The linkage rule gave a distance of {least}; it must be finite.")
            tied = least + TIE * abs(least)
            r = int((floor <= tied).argmax())
            row = self.rows[r] + self.gone
            s = int((row <= tied).argmax())
            if row.item(s) <= tied:
                return r, s, row.item(s)
            floor[r] = row[row.argmin()]  # it was stale: raise it and look again

    def after_join(self, r: int, s: int, row: Floats, least: float) -> None:
        np.minimum(self.floor, row, out=self.floor)
        self.floor[r], self.floor[s] = least, np.inf


class LeastQ(ShrinkingMatrix):
    """Finds the pair with the least Q / (n - 2) = D(i, j) - u(i) - u(j), where u = R / (n - 2).

    `floor[i]` bounds D(i, j) - u(j). Without `use_totals`, u is 0 and the least D wins.
    """

    def __init__(self, distances: Floats, use_totals: bool) -> None:
        super().__init__(distances)
        self.use_totals = use_totals
        self.start_afresh()

    def start_afresh(self) -> None:
        """Sum the rows exactly, which also clears the rounding that `after_join` builds up."""
        np.fill_diagonal(self.rows, 0)
        self.totals = self.rows.sum(axis=1)
        np.fill_diagonal(self.rows, np.inf)
        self.set_u()
        self.floor = (self.rows + self.minus_u).min(axis=1)

    def set_u(self) -> None:
        self.u = self.totals * (self.use_totals / max(self.count - 2, 1))
        self.minus_u = self.gone - self.u

    def closest_pair(self) -> tuple[int, int, float]:
        bound = self.floor + self.minus_u
        likely = bound.argmin()
        row = self.rows[likely] + self.minus_u
        to_beat = row.item(row.argmin()) - self.u.item(likely)
        rivals = (bound <= to_beat + 2 * TIE * abs(to_beat)).nonzero()[0]
        rivals = rivals if len(rivals) else np.array([likely])

        rows = self.rows.take(rivals, axis=0)
        rows += self.minus_u
        self.floor[rivals] = lows = rows.min(axis=1)
        lows = lows - self.u[rivals]
        least = lows.item(lows.argmin())
        tied = least + TIE * abs(least)
        first = (lows <= tied).argmax()
        r = rivals.item(first)
        s = int((rows[first] - self.u.item(r) <= tied).argmax())
        self.d_rs = self.rows.item(r, s)
        return min(r, s), max(r, s), self.d_rs

    def after_join(self, r: int, s: int, row: Floats, least: float) -> None:
        if self.count < 0.6 * len(self.rows):
            live = np.flatnonzero(self.gone == 0)
            self.rows = self.rows.take(live, axis=0).take(live, axis=1)
            self.node, self.gone = [self.node[i] for i in live], self.gone[live]
            self.start_afresh()
            return
        # Row i loses D(i, r) + D(i, s) and gains D(i, t): a net loss of D(i, t) + D(r, s).
        total = (self.totals.item(r) + self.totals.item(s) - (self.count + 1) * self.d_rs) / 2
        self.totals -= self.rows[r] + self.d_rs
        self.totals[r] = total
        old_u = self.u
        self.set_u()
        shift = old_u + self.minus_u  # how each column has moved; floors follow the worst
        shift[r] = np.inf
        self.floor += shift.item(shift.argmin())
        np.minimum(self.floor, row - self.u.item(r), out=self.floor)
        row += self.minus_u
        self.floor[r] = row[row.argmin()]
