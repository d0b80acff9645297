"""A tree with branch lengths and no root: the result of `neighbor_join`."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from .newick import newick
from .steps import Record


class Branch(NamedTuple):
    child: int
    parent: int
    length: float


class UnrootedTree(Record):
    """Leaves are nodes 0 to n - 1. `branches` are in the order in which they were made."""

    branches: tuple[Branch, ...]
    names: pd.Index

    def __repr__(self) -> str:
        total = sum(branch.length for branch in self.branches)
        return f"Unrooted tree of {len(self.names)} leaves, with total length {total:.3g}"

    @property
    def below(self) -> dict[int, list[tuple[int, float]]]:
        """(child, length) under each inner node, when the tree hangs from its last node."""
        if len(self.names) == 2:  # there is no inner node, so hang it from its middle
            half = self.branches[0].length / 2
            return {2: [(0, half), (1, half)]}
        below = defaultdict(list)
        for child, parent, length in self.branches:
            below[parent].append((child, length))
        return dict(below)

    def newick(self) -> str:
        """The tree as Newick text. The outermost brackets hold three branches, not a root."""
        below = self.below
        return newick(max(below, default=0), below, self.names)

    def path_lengths(self) -> pd.DataFrame:
        """The distances that the tree claims: the sum of the branches between each two leaves."""
        n = len(self.names)
        paths, depth = np.zeros((n, n)), np.zeros(n)
        members = {leaf: [leaf] for leaf in range(n)}
        for node, branches in self.below.items():
            seen: list[int] = []
            for child, length in branches:
                leaves = members.pop(child)
                depth[leaves] += length
                paths[np.ix_(seen, leaves)] = np.add.outer(depth[seen], depth[leaves])
                seen += leaves
            members[node] = seen
        return pd.DataFrame(paths + paths.T, index=self.names, columns=self.names, copy=False)
