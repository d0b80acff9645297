"""A speed trick: price every addition and every swap of medoids at once.

If gene c becomes a medoid, gene i pays min(D[i, c], what it would pay without c). Without c it
pays the distance to its nearest medoid or, if that one is swapped out, to its second nearest. One
move changes those two distances for few genes, so the sums are corrected and not made afresh.
"""

import numpy as np

from ..data.tables import Floats, Ints

BLOCK = 16  # rows at a time, which stay in the processor's cache


class MedoidCosts:
    def __init__(self, distances: Floats) -> None:
        self.distances, self.everyone = distances, np.zeros(len(distances), dtype=np.intp)
        self.paid, self.extra = BandSums(distances), BandSums(distances)

    def after_adding(self, medoids: list[int]) -> Floats:
        """The cost with each gene as one more medoid; infinite for those that already are."""
        if not medoids:
            return self.distances @ np.ones(len(self.distances))
        nearest = self.distances[medoids].min(axis=0)
        costs = self.paid.sums(1, self.everyone, np.zeros_like(nearest), nearest)[0].copy()
        costs[medoids] = np.inf
        return costs

    def after_swapping(self, medoids: list[int]) -> Floats:
        """The cost with the medoid of each row replaced by the gene of each column."""
        to_medoids = np.vstack([self.distances[medoids], np.full(len(self.distances), np.inf)])
        nearest, second = np.partition(to_medoids, 1, axis=0)[:2]
        extra = self.extra.sums(len(medoids), to_medoids.argmin(axis=0), nearest, second)
        return np.maximum(self.after_adding(medoids) + extra, 0)


class BandSums:
    """For each group and column c, the sum over its genes i of clip(D[i, c], low, high) - low."""

    def __init__(self, distances: Floats) -> None:
        self.distances = distances
        self.last: tuple[Ints, Floats, Floats] | None = None
        self.largest = 0.0  # of the bands added since the sums were last made afresh

    def sums(self, count: int, group: Ints, low: Floats, high: Floats) -> Floats:
        now, n = (group, low, high), len(group)
        changed = np.flatnonzero(np.not_equal(now, self.last or -1).any(axis=0))
        # Taking away a far outlier's share would leave only its rounding error.
        if not self.last or 2 * len(changed) > n or self.largest > 1e3 * np.median(high):
            self.total, self.largest, changed = np.zeros((count, n)), 0.0, np.arange(n)
        else:
            self._add(-1, changed, *self.last)
        self._add(+1, changed, *now)
        self.last, self.largest = now, max(self.largest, high.max())
        return self.total

    def _add(self, sign: int, genes: Ints, group: Ints, low: Floats, high: Floats) -> None:
        signs = np.full(BLOCK, float(sign))
        for label in np.unique(group[genes]):
            members = genes[group[genes] == label]
            for first in range(0, len(members), BLOCK):
                rows = members[first : first + BLOCK]
                block = self.distances[rows]
                block.clip(low[rows, None], high[rows, None], out=block)
                self.total[label] += signs[: len(rows)] @ block
            self.total[label] -= sign * low[members].sum()
