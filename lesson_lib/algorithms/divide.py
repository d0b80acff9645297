"""Top-down hierarchical clustering by DIANA (Kaufman and Rousseeuw 1990)."""

import numpy as np
import pandas as pd

from ..data.matrices import as_distances
from ..data.tables import Floats, Ints, Table
from .steps import Algorithm, Run, Step
from .ties import TREE_TIE as TIE
from .tree import Tree

MOST_GENES = 5_000


class Start(Step):
    names: pd.Index
    distances: Floats


class Widest(Step):
    ends: tuple[int, int]
    diameter: float


class Moved(Step):
    gene: int
    to_rest: float
    to_splinter: float  # 0 for the seed, which has no splinter group to be far from


class Split(Step):
    best_gain: float | None  # of the genes that stayed; None if only one did


class Finished(Step):
    tree: Tree


@Algorithm
def divide(D: Table) -> Run[Tree]:
    """Build a tree by splitting the widest cluster until every gene stands alone."""
    distances, names = as_distances(D, "divide", MOST_GENES)

    #: Start with all genes in one cluster
    clusters, splits = Clusters(distances), []
    yield Start(names, distances)

    #: While some cluster has two genes or more:
    for _ in range(len(names) - 1):
        #: Take the widest cluster; its diameter is the height
        members, ends, diameter = clusters.widest()
        yield Widest(ends, diameter)

        #: Move genes to a splinter group, best gain first
        rest, moved = np.ones(len(members), dtype=bool), 0
        sum_all, sum_splinter = clusters.row_sums(members, diameter), np.zeros(len(members))
        best_gain = None
        while moved < len(members) - 1:
            to_rest, to_splinter = mean_distances(members, rest, sum_all, sum_splinter)
            gain = np.where(rest, to_rest - to_splinter, -np.inf)
            best = (gain >= gain.max() - TIE * diameter).argmax()
            if moved and gain[best] <= TIE * diameter:
                best_gain = gain.item(best)
                break
            rest[best], moved = False, moved + 1
            sum_splinter += distances[members[best], members]
            yield Moved(members.item(best), to_rest.item(best), to_splinter.item(best))

        #: When no gene gains, split the two groups apart
        clusters.split(members, rest, sum_splinter)
        splits.append((members[rest].item(0), members[~rest].item(0), diameter))
        yield Split(best_gain)

    #: Return the tree of splits
    tree = _read_backwards(splits, names)
    yield Finished(tree)
    return tree


def mean_distances(
    members: Ints, rest: np.ndarray, sum_all: Floats, sum_splinter: Floats
) -> tuple[Floats, Floats]:
    """From each member to the others that remain, and to the splinter group."""
    left = int(np.count_nonzero(rest))
    return (sum_all - sum_splinter) / (left - 1), sum_splinter / max(len(members) - left, 1)


def _read_backwards(splits: list[tuple[int, int, float]], names: pd.Index) -> Tree:
    """A split read backwards is a join. Each side is known by its first gene."""
    node, size, joins = list(range(len(names))), [1] * len(names), []
    for new_node, (one, other, height) in enumerate(reversed(splits), start=len(names)):
        joins.append((node[one], node[other], height, size[one] + size[other]))
        node[min(one, other)], size[min(one, other)] = new_node, size[one] + size[other]
    return Tree.from_joins(joins, names)


class Clusters:
    """Two speed tricks, so that no split has to read its whole cluster's distances again."""

    def __init__(self, distances: Floats) -> None:
        n = len(distances)
        self.distances, self.label = distances, np.zeros(n, dtype=int)
        self.longest_first, self.diameter = _longest_first(distances), np.inf
        self.sums, self.summed_at = np.zeros(n), np.full(n, np.inf)

    def widest(self) -> tuple[Ints, tuple[int, int], float]:
        """The widest cluster is the one that holds the longest pair not yet separated."""
        while True:
            i, j = np.divmod(self.longest_first[:1024], len(self.label))
            together = self.label[i] == self.label[j]
            if together.any():
                break
            self.longest_first = self.longest_first[1024:]
        first = together.argmax()
        self.longest_first = self.longest_first[first:]
        ends = i.item(first), j.item(first)
        self.diameter = min(self.diameter, self.distances.item(ends))  # a tie must not rise
        return np.flatnonzero(self.label == self.label[ends[0]]), ends, self.diameter

    def row_sums(self, members: Ints, diameter: float) -> Floats:
        """Each member's summed distance to the others, kept up to date by `split`."""
        if diameter < self.summed_at[members[0]] / 10:  # subtraction has begun to cost digits
            self.sums[members] = self.distances[np.ix_(members, members)].sum(axis=1)
            self.summed_at[members] = diameter
        return self.sums[members]

    def split(self, members: Ints, rest: np.ndarray, sum_splinter: Floats) -> None:
        self.sums[members] = np.where(rest, self.sums[members] - sum_splinter, sum_splinter)
        self.label[members[~rest]] = self.label.max() + 1


def _longest_first(distances: Floats) -> Ints:
    """Every pair, as its position in the flattened matrix. Tied pairs go by position."""
    pairs = np.flatnonzero(~np.tri(len(distances), dtype=bool))
    lengths = distances.take(pairs)
    pairs = pairs[lengths.argsort()[::-1]]
    lengths = np.sort(lengths)[::-1]
    shorter = lengths[1:] < lengths[:-1] * (1 - TIE)
    pairs[1:] += shorter.cumsum() * distances.size  # so one number sorts by rank, then position
    return np.sort(pairs) % distances.size
