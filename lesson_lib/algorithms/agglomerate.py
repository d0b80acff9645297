"""Bottom-up hierarchical clustering (lecture notes 4.2.3 and 4.2.4)."""

import pandas as pd

from ..data.matrices import as_distances
from ..data.tables import Floats, Table
from ..errors import check_choice
from .linkages import ON_SQUARES, RULES, Rule
from .pair_search import LeastD
from .shrinking import Snapshot, Update
from .steps import Algorithm, Run, Step
from .tree import Tree

MOST_GENES = 15_000


class Start(Step):
    names: pd.Index
    distances: Floats
    rule: Rule
    matrix: Snapshot | None


class Closest(Step):
    r: int
    s: int
    height: float


class Updated(Step):
    example: Update | None
    matrix: Snapshot | None


class Finished(Step):
    tree: Tree


@Algorithm
def agglomerate(D: Table, linkage: str | Rule = "average") -> Run[Tree]:
    """Build a tree by joining the two closest clusters until one is left."""
    distances, names = as_distances(D, "agglomerate", MOST_GENES)
    rule = as_rule(linkage)
    power = 2 if rule in ON_SQUARES else 1

    #: Start with every gene in a cluster of its own
    matrix, joins = LeastD(distances, power), []
    yield Start(names, distances, rule, matrix.snapshot())

    #: While more than one cluster is left:
    while matrix.count > 1:
        #: Join the closest pair r, s at height D(r, s)
        r, s, d_rs = matrix.closest_pair()
        height = d_rs ** (1 / power)
        n_r, n_s = matrix.size.item(r), matrix.size.item(s)
        joins.append((matrix.node[r], matrix.node[s], height, n_r + n_s))
        yield Closest(matrix.node[r], matrix.node[s], height)

        #: Replace r and s by t, and find D(i, t) for every other i
        d_ir, d_is = matrix.pair(r, s)
        example = matrix.replace(r, s, rule(d_ir, d_is, d_rs, n_r, n_s, matrix.size))
        yield Updated(example, matrix.snapshot())

    #: Return the tree of joins
    tree = Tree.from_joins(joins, names)
    yield Finished(tree)
    return tree


def as_rule(linkage: str | Rule) -> Rule:
    if callable(linkage):
        return linkage
    check_choice("linkage", linkage, RULES)
    return RULES[linkage]
