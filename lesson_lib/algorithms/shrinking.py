"""The distance matrix of a bottom-up method, which loses a row and a column at every join.

Deleting is slow, so when r joins s, the new node takes over row r, and row s is marked gone.
Nodes are numbered as in SciPy: the n leaves first, then each new node in turn.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..data.tables import Floats

SMALL = 14  # up to this many leaves, steps carry a copy of the matrix to draw
REPACK = 0.4  # the retired rows are really dropped once only this share is in use


class Snapshot(NamedTuple):
    nodes: tuple[int, ...]
    values: tuple[tuple[float, ...], ...]

    def ranked_pairs(self) -> list[tuple[float, int, int]]:
        """(value, node, node) for every pair, the least value first."""
        pairs = combinations(enumerate(self.nodes), 2)
        return sorted((self.values[i][j], one, other) for (i, one), (j, other) in pairs)


class Update(NamedTuple):
    """One entry of a new row, worked: node i's distances to r, to s and to their parent t."""

    i: int
    d_ir: float
    d_is: float
    d_it: float


class ShrinkingMatrix:
    def __init__(self, distances: Floats, power: int = 1) -> None:
        self.rows = distances.copy() if power == 1 else distances**power
        np.fill_diagonal(self.rows, np.inf)  # so that a search never pairs a node with itself
        self.count = self.next_node = len(distances)
        self.node = list(range(self.count))  # the node that each row stands for
        self.gone = np.zeros(self.count)  # added to a row, it puts retired columns at infinity
        self.size = np.ones(self.count)  # the leaves under each row's node
        self.small = self.count <= SMALL
        self.start_afresh()

    def pair(self, r: int, s: int) -> tuple[Floats, Floats]:
        """Rows r and s, about to be joined."""
        self.rows[r, r] = self.rows[s, s] = 0
        self.d_rs = self.rows.item(r, s)
        return self.rows[r], self.rows[s]

    def replace(self, r: int, s: int, d_it: Floats) -> Update | None:
        """Put the new node in place of r and s. Report its distance to its nearest neighbour."""
        self.gone[s] = np.inf
        row = d_it + self.gone
        row[r] = np.inf
        i = int(row.argmin())
        worked = Update(self.node[i], self.rows.item(r, i), self.rows.item(s, i), row.item(i))
        self.rows[r] = self.rows[:, r] = d_it
        self.rows[r, r] = np.inf
        self.node[r] = self.next_node
        self.next_node += 1
        self.count -= 1
        self.size[r] += self.size[s]
        if self.count > REPACK * len(self.rows):
            self.after_join(r, s, row, worked.d_it)
        else:
            live = np.flatnonzero(self.gone == 0)
            self.rows = self.rows[np.ix_(live, live)]
            self.node = [self.node[i] for i in live]
            self.gone, self.size = self.gone[live], self.size[live]
            self.start_afresh()
        return worked if self.count > 1 else None

    def start_afresh(self) -> None:
        """Where a search builds its own records of the rows."""

    def after_join(self, r: int, s: int, row: Floats, least: float) -> None:
        """Where a search brings those records up to date with the new `row`."""

    def snapshot(self) -> Snapshot | None:
        if not self.small:
            return None
        live = np.flatnonzero(self.gone == 0)
        values = self.rows[np.ix_(live, live)]
        np.fill_diagonal(values, 0)
        return Snapshot(tuple(self.node[i] for i in live), tuple(map(tuple, values.tolist())))
