"""A consensus tree from a parametric bootstrap (Zhang and Zhao 2000)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import is_valid_linkage

from ..algorithms.newick import newick
from ..algorithms.steps import Record
from ..algorithms.tree import Tree
from ..data.tables import Ints, Table, as_table
from ..errors import InputError, check_count
from ..progress import progress
from .methods import Method, noise_level, run_method


class Consensus(Record):
    """Inner node n + t has `children[n + t]`, of any number, and was in `shares[t]` of trees."""

    names: pd.Index
    children: dict[int, list[int]]
    shares: list[float]

    def __repr__(self) -> str:
        groups = len(self.shares) - 1
        return f"Consensus of {len(self.names)} leaves, with {groups} groups below the root"

    @property
    def support(self) -> dict[frozenset[Any], float]:
        """For each group of leaves that was kept, the share of the trees that had it."""
        leaves = [frozenset([name]) for name in self.names]
        for below in self.children.values():
            leaves.append(frozenset().union(*(leaves[child] for child in below)))
        return dict(zip(leaves[len(self.names) :], self.shares, strict=True))

    def newick(self) -> str:
        """Newick text with no branch lengths, and each inner node labelled with its support."""
        branches = {
            node: [(child, None) for child in below] for node, below in self.children.items()
        }
        notes = {node: f"{share:g}" for node, share in zip(self.children, self.shares, strict=True)}
        return newick(max(self.children), branches, self.names, notes)


def consensus_tree(
    table: Table,
    build: Method,
    *,
    noise: Table | float | None = None,
    repeats: int = 100,
    seed: int = 0,
) -> Consensus:
    """Redraw each cell around its value, call `build(table)`, and keep what most trees agree on.

    `build` gives a rooted tree of the table's rows, or SciPy's linkage matrix.
    """
    frame = as_table(table)
    level, trees = noise_level(frame, noise), []
    check_count("The number of rows", len(frame), 2)
    check_count("repeats", repeats, 1)
    check_count("seed", seed, 0)
    random = np.random.default_rng(seed)
    with progress("Bootstrap", repeats) as done:
        for _ in range(repeats):
            redrawn = frame + level * random.standard_normal(frame.shape)
            trees.append(_as_tree(run_method(build, redrawn), frame.index))
            done.update()
    return majority_rule(trees)


def majority_rule(trees: Sequence[Tree]) -> Consensus:
    """Two groups that are each in over half the trees are both in one, so they cannot conflict."""
    names = trees[0].names
    seen = Counter(group for tree in trees for group in _groups(tree))
    kept = sorted((group for group in seen if 2 * seen[group] > len(trees)), key=int.bit_count)
    top, children = np.arange(len(names)), {}  # the largest node so far above each leaf
    for node, group in enumerate(kept, start=len(names)):
        leaves = _leaves(group)
        children[node] = pd.unique(top[leaves]).tolist()
        top[leaves] = node
    return Consensus(names, children, [seen[group] / len(trees) for group in kept])


def _groups(tree: Tree) -> list[int]:
    """The leaves under each join, as a number with one bit a leaf, which is quick to count."""
    groups = [1 << leaf for leaf in range(len(tree.names))]
    for left, right in tree.children.values():
        groups.append(groups[left] | groups[right])
    return groups[len(tree.names) :]


def _leaves(group: int) -> Ints:
    return np.flatnonzero(np.frombuffer(f"{group:b}"[::-1].encode(), "S1") == b"1")


def _as_tree(result: Any, names: pd.Index) -> Tree:
    if isinstance(result, Tree) and not result.names.equals(pd.RangeIndex(len(names))):
        if not result.names.equals(names):
            raise InputError(
                "build must give a tree of the table's rows, in order. For samples, pass table.T."
            )
        return result
    linkage = getattr(result, "linkage", result)
    if np.shape(linkage) != (len(names) - 1, 4) or not is_valid_linkage(np.asarray(linkage, float)):
        raise InputError(
            "build must give a rooted tree, as ll.agglomerate does, or a linkage matrix."
        )
    return Tree(np.asarray(linkage, float), names)
