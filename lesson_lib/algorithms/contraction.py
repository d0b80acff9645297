"""A graph whose vertices can be merged, and the speed tricks that merge many at once.

Both tricks rest on one fact: if no cut that parts two vertices can be lighter than the best cut
so far, then merging the two loses nothing.
"""

from typing import Any, NamedTuple

import numpy as np

from ..data.tables import Floats, Ints


class Cut(NamedTuple):
    weight: float
    side: Any  # true for the vertices on one side: an array, or from `min_cut` a Series


class Contracted:
    """Merging replaces `weights` and `group`, so a step may keep the old ones."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.group: Ints = np.arange(len(weights))  # the vertex that each original one is now in

    def __len__(self) -> int:
        return len(self.weights)

    def cut_off(self, vertex: int) -> Cut:
        return Cut(float(self.weights[vertex].sum()), self.group == vertex)

    def merge(self, vertices: Ints | list[int]) -> None:
        """Make these vertices one, in the place of the lowest. Parallel edges add up."""
        into, stays = min(vertices), np.ones(len(self), bool)
        stays[vertices], stays[into] = False, True
        edges = self.weights[vertices].sum(axis=0)[stays]
        edges[into] = 0
        self.weights = self.weights.compress(stays, axis=0).compress(stays, axis=1)
        self.weights[into] = self.weights[:, into] = edges
        self.group = np.where(stays, stays.cumsum() - 1, into)[self.group]


def merge_well_connected(graph: Contracted, best: Cut) -> Cut:
    """Padberg and Rinaldi's test. Returns the best cut, which may have improved.

    A cut that parts the hub from v crosses their own edge, and one edge of each two-edge path.
    """
    while len(graph) > 1:
        degree = graph.weights.sum(axis=1)
        if degree.min() < best.weight:
            best = graph.cut_off(int(degree.argmin()))
        hub = int(np.bincount(graph.group).argmax())  # the vertex that has swallowed the most
        edges = graph.weights[hub]
        detours = np.minimum(graph.weights[edges > 0], edges[edges > 0, None]).sum(axis=0)
        safe = edges + detours >= best.weight
        safe[hub] = True
        if safe.sum() == 1:
            break
        graph.merge(np.flatnonzero(safe))
    return best


def merge_tightly_tied(graph: Contracted, order: list[int], ties: list[float], best: Cut) -> None:
    """Nagamochi and Ibaraki's test, after a phase that added the vertices in this order.

    No cut that parts a vertex from the one added before it is lighter than the vertex's tie.
    """
    member = np.unique(graph.group, return_index=True)[1][order]  # vertices will be renumbered
    loose = np.flatnonzero(np.array(ties[1:-1]) < best.weight) + 1
    for run in np.split(member, loose):
        if len(run) > 1:
            graph.merge(graph.group[run])
