"""How well a clustering matches a known one, by counting pairs (lecture notes 4.1.3)."""

from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..algorithms.steps import Algorithm, Run, Step
from ..data.labels import Labels, as_labels
from ..data.tables import Ints
from ..errors import InputError


class PairCounts(NamedTuple):
    both: int  # n11
    only_truth: int  # n10
    only_found: int  # n01

    def jaccard(self) -> float:
        if not any(self):
            raise InputError(
                "Jaccard is undefined: neither clustering puts any two genes together."
            )
        return self.both / (self.both + self.only_truth + self.only_found)

    def minkowski(self) -> float:
        if not self.both + self.only_truth:
            raise InputError("Minkowski is undefined: truth puts no two genes together.")
        return sqrt((self.only_truth + self.only_found) / (self.both + self.only_truth))


class Start(Step):
    names: pd.Index
    truth: Ints
    found: Ints


class Mates(Step):
    sizes: Ints
    pairs: int


class Counted(Step):
    counts: PairCounts


@Algorithm
def count_pairs(truth: Labels, found: Labels) -> Run[PairCounts]:
    """Count pairs from the sizes of groups, without visiting one. A singleton is nobody's mate."""
    named = as_labels(truth, argument="truth")
    T, S = named.to_numpy(), as_labels(found, named.index, "found").to_numpy()

    #: Call two genes mates if they share a cluster
    yield Start(named.index, T, S)

    #: Count the mates in the truth
    yield (in_truth := mates(T))

    #: Count the mates in the found clustering
    yield (in_found := mates(S))

    #: n11: count the mates within each overlap of the two
    overlap = pd.factorize((T * len(S) + S)[(T >= 0) & (S >= 0)])[0]
    yield (in_both := mates(overlap))

    #: n10 and n01: what is left of each count
    n11 = in_both.pairs
    yield Counted(counts := PairCounts(n11, in_truth.pairs - n11, in_found.pairs - n11))
    return counts


def mates(labels: Ints) -> Mates:
    sizes = np.bincount(labels[labels >= 0])
    return Mates(sizes, int((sizes * (sizes - 1) // 2).sum()))


def jaccard(truth: Labels, found: Labels) -> float:
    """Of the pairs that are mates in either, the share that are in both. 1 is perfect."""
    return count_pairs(truth, found).jaccard()


def minkowski(truth: Labels, found: Labels) -> float:
    """The root of the disputed pairs over the true mates. 0 is perfect; the truth goes first."""
    return count_pairs(truth, found).minkowski()
