"""A speed trick: price every addition and every swap of medoids at once.

If gene c becomes a medoid, gene i pays min(D[i, c], what it would pay without c). Without c it
pays the distance to its nearest medoid or, if that one is swapped out, to its second nearest. One
move changes those two distances for few genes, so the sums are corrected and not made afresh.
"""

import numpy as np

from ..data.tables import Floats, Ints

BLOCK = 50_000  # distances at a time, which stay in the processor's cache


class MedoidCosts:
    def __init__(self, distances: Floats, k: int) -> None:
        self.distances = distances
        self.if_kept, self.if_lost = CappedSums(distances, k), CappedSums(distances, k)

    def after_adding(self, medoids: list[int]) -> Floats:
        """The cost with each gene as one more medoid; infinite for those that already are."""
        if not medoids:
            return self.distances @ np.ones(len(self.distances))
        to_medoids = self.distances[medoids]
        costs = self.if_kept.sums(to_medoids.argmin(axis=0), to_medoids.min(axis=0)).sum(axis=0)
        costs[medoids] = np.inf
        return np.maximum(costs, 0)

    def after_swapping(self, medoids: list[int]) -> Floats:
        """The cost with the medoid of each row replaced by the gene of each column."""
        costs, others = self.after_adding(medoids), self.distances[medoids]
        cluster = others.argmin(axis=0)
        others[cluster, np.arange(len(cluster))] = np.inf
        extra = self.if_lost.sums(cluster, others.min(axis=0)) - self.if_kept.total
        return np.maximum(costs + extra, 0)


class CappedSums:
    """For each cluster and each column c, the sum over its genes i of min(D[i, c], cap[i])."""

    def __init__(self, distances: Floats, k: int) -> None:
        self.distances, self.total = distances, np.zeros((k, len(distances)))
        self.cluster, self.cap = np.full(len(distances), -1), np.zeros(len(distances))
        self.largest = 0.0  # of the caps since the sums were last made afresh

    def sums(self, cluster: Ints, cap: Floats) -> Floats:
        changed = np.flatnonzero((cluster != self.cluster) | (cap != self.cap))
        # Taking away a far outlier's share would leave only its rounding error.
        if 2 * len(changed) > len(cap) or self.largest > 1e3 * np.sort(cap)[len(cap) // 2]:
            self.total[:], self.largest, changed = 0, 0.0, np.arange(len(cap))
        else:
            self._add(-1.0, changed)
        self.cluster, self.cap, self.largest = cluster, cap, max(self.largest, cap.max())
        self._add(+1.0, changed)
        return self.total

    def _add(self, sign: float, genes: Ints) -> None:
        height = max(16, BLOCK // len(self.cap))
        for j in np.unique(self.cluster[genes]):
            members = genes[self.cluster[genes] == j]
            for first in range(0, len(members), height):
                rows = members[first : first + height]
                block, cap = self.distances[rows], self.cap[rows, None]
                block.clip(np.zeros_like(cap), cap, out=block)  # on long rows, quicker than minimum
                self.total[j] += np.full(len(rows), sign) @ block
