"""A rooted tree with a height at every join: the result of `agglomerate` and `divide`."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data.tables import Floats, Ints, as_table, quoted
from ..errors import InputError, check_count, check_number
from .newick import newick
from .steps import Record
from .ties import TREE_TIE


class Tree(Record):
    """Row t of `linkage` is (left child, right child, height, size) of node n + t, as in SciPy."""

    linkage: Floats
    names: pd.Index

    @classmethod
    def from_joins(cls, joins: Sequence[Sequence[float]], names: pd.Index) -> "Tree":
        linkage = np.array(joins, dtype=float).reshape(-1, 4)
        linkage[:, :2].sort(axis=1)
        return cls(linkage, names)

    def __repr__(self) -> str:
        return f"Tree of {len(self.names)} leaves, with its root at height {self.heights[-1]:.3g}"

    @property
    def children(self) -> dict[int, list[int]]:
        """The two children of each inner node, in the order of joining."""
        return dict(enumerate(self.linkage[:, :2].astype(int).tolist(), start=len(self.names)))

    @property
    def heights(self) -> Floats:
        """The height of every node; leaves are at 0."""
        return np.concatenate([np.zeros(len(self.names)), self.linkage[:, 2]])

    @property
    def order(self) -> Ints:
        """The positions of the leaves, from left to right."""
        children, order, todo = self.children, [], [2 * len(self.names) - 2]
        while todo:
            node = todo.pop()
            if node in children:
                todo += reversed(children[node])
            else:
                order.append(node)
        return np.array(order)

    @property
    def leaves(self) -> list[Hashable]:
        """The names of the leaves, from left to right."""
        return self.names[self.order].tolist()

    def cut(self, k: int | None = None, height: float | None = None) -> pd.Series:
        """A label for every leaf: undo the last k - 1 joins, or all those above `height`."""
        n = len(self.names)
        if (k is None) == (height is None):
            raise InputError(
                "Give either k or height, as in tree.cut(k=3) or tree.cut(height=0.5)."
            )
        if k is not None:
            check_count("k", k, 1, n)
            kept = np.arange(2 * n - 1) < 2 * n - k
        elif height is not None:
            check_number("height", height)
            kept = self.heights <= height + TREE_TIE * abs(height)
            kept[:n] = True
            for node, pair in self.children.items():
                kept[node] &= kept[pair].all()  # a centroid tree can join low on top of a high join
        top = np.arange(2 * n - 1)
        for node, pair in reversed(self.children.items()):
            if kept[node]:
                top[pair] = top[node]
        return pd.Series(pd.factorize(top[:n])[0], index=self.names, name="cluster")

    def ordered_by(self, weights: Any) -> "Tree":
        """The same tree with, at each node, the child of lower mean weight on the left (Eisen)."""
        total = self._per_leaf(weights).tolist()
        size = [1] * len(total)
        linkage = self.linkage.copy()
        for row, (left, right) in zip(linkage, self.children.values(), strict=True):
            if total[right] / size[right] < total[left] / size[left]:
                row[:2] = right, left
            total.append(total[left] + total[right])
            size.append(size[left] + size[right])
        return Tree(linkage, self.names)

    def path_heights(self) -> pd.DataFrame:
        """The distances that the tree claims: the height at which each pair of leaves joins."""
        claimed = np.zeros((len(self.names),) * 2)
        members = {leaf: [leaf] for leaf in range(len(self.names))}
        for (node, pair), height in zip(self.children.items(), self.linkage[:, 2], strict=True):
            left, right = (members.pop(child) for child in pair)
            claimed[np.ix_(left, right)] = claimed[np.ix_(right, left)] = height
            members[node] = left + right
        return pd.DataFrame(claimed, index=self.names, columns=self.names, copy=False)

    def newick(self) -> str:
        """The tree as Newick text. A branch is as long as the difference of its ends' heights."""
        heights = self.heights
        branches = {
            node: [(child, heights[node] - heights[child]) for child in pair]
            for node, pair in self.children.items()
        }
        return newick(len(heights) - 1, branches, self.names)

    def _per_leaf(self, weights: Any) -> Floats:
        if isinstance(weights, pd.Series) and not weights.index.equals(self.names):
            unmatched = self.names.difference(weights.index.drop_duplicates(keep=False))
            if len(unmatched):
                raise InputError(f"weights needs exactly one value for {quoted(unmatched[0])}.")
            weights = weights.loc[self.names]
        if np.shape(weights) != (len(self.names),):
            raise InputError(f"weights needs one number for each of the {len(self.names)} leaves.")
        column = pd.DataFrame({"weights": np.asarray(weights)}, index=self.names)
        return as_table(column, gaps=False).to_numpy()[:, 0]
