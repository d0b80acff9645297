"""A speed trick: EM need not visit millions of pairs when many have nearly the same similarity."""

from typing import NamedTuple

import numpy as np

from ..data.tables import Floats

BINS = 1024


class Tally(NamedTuple):
    """Similarities in rising order, in bins. Each bin keeps its exact mean and variance."""

    values: Floats
    counts: Floats
    variances: Floats


def tally(similarities: Floats) -> Tally:
    low, span = similarities.min(), np.ptp(similarities) or 1
    bins = ((similarities - low) * ((BINS - 1) / span)).astype(np.intp)
    counts = np.bincount(bins).astype(float)
    means = np.bincount(bins, similarities) / np.maximum(counts, 1)
    squares = np.bincount(bins, (similarities - means[bins]) ** 2)
    used = counts > 0
    return Tally(means[used], counts[used], squares[used] / counts[used])


def all_pairs(matrix: np.ndarray) -> np.ndarray:
    """Each pair's entry, once."""
    return matrix[np.tri(len(matrix), k=-1, dtype=bool)]
