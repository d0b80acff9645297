"""Neighbour joining (Saitou and Nei 1987; lecture notes 4.2.2)."""

from typing import TypeVar

import numpy as np
import pandas as pd

from ..data.matrices import as_distances
from ..data.tables import Floats, Table
from ..errors import check_choice
from .pair_search import LeastQ
from .shrinking import Snapshot, Update
from .steps import Algorithm, Run, Step
from .unrooted_tree import Branch, UnrootedTree

MOST_TAXA = 5_000
Distance = TypeVar("Distance", float, Floats)


class Start(Step):
    names: pd.Index
    rule: str
    matrix: Snapshot | None


class Picked(Step):
    r: int
    s: int
    n: int
    d_rs: float
    total_r: float
    total_s: float


class Joined(Step):
    length_r: float
    length_s: float


class Updated(Step):
    example: Update | None
    matrix: Snapshot | None


class Finished(Step):
    tree: UnrootedTree


@Algorithm
def neighbor_join(D: Table, rule: str = "q") -> Run[UnrootedTree]:
    """Build an unrooted tree. `rule="nearest"` picks the least D, as the lecture notes do."""
    check_choice("rule", rule, ("q", "nearest"))
    distances, names = as_distances(D, "neighbor_join", MOST_TAXA)

    #: Start with every leaf on its own; R(i) is the sum of row i
    matrix = LeastQ(distances, use_totals=rule == "q")
    branches = []
    yield Start(names, rule, matrix.snapshot())

    #: While n > 2 nodes are left:
    while (n := matrix.count) > 2:
        #: Pick the pair r, s with least Q (the notes: least D)
        r, s, d_rs = matrix.closest_pair()
        node_r, node_s = matrix.node[r], matrix.node[s]
        R_r, R_s = matrix.totals.item(r), matrix.totals.item(s)
        yield Picked(node_r, node_s, n, d_rs, R_r, R_s)

        #: Join r and s to a new node t, sharing out D(r, s)
        length_r = d_rs / 2 + (R_r - R_s) / (2 * (n - 2))
        length_s = d_rs - length_r
        t = matrix.next_node
        branches += [Branch(node_r, t, length_r), Branch(node_s, t, length_s)]
        yield Joined(length_r, length_s)

        #: Replace r and s by t, and find D(i, t) for every other i
        d_ir, d_is = matrix.pair(r, s)
        example = matrix.replace(r, s, distance_to_parent(d_ir, d_is, d_rs))
        yield Updated(example, matrix.snapshot())

    #: Join the last two nodes by their distance
    if matrix.count == 2:
        r, s = np.flatnonzero(matrix.gone == 0).tolist()
        child, parent = sorted([matrix.node[r], matrix.node[s]])
        branches.append(Branch(child, parent, matrix.rows.item(r, s)))
    tree = UnrootedTree(tuple(branches), names)
    yield Finished(tree)
    return tree


def distance_to_parent(d_ir: Distance, d_is: Distance, d_rs: float) -> Distance:
    """D(i, t), for one node i or for a whole row of them."""
    return (d_ir + d_is - d_rs) / 2


def q_matrix(D: Floats) -> Floats:
    """Q in full, which `LeastQ` searches without building. The diagonal means nothing."""
    R = D.sum(axis=1)
    return (len(D) - 2) * D - R[:, None] - R
