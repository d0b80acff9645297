"""Inputs that several keys use."""

import functools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..data import datasets
from ..data.tables import Floats


def lettered(upper: Sequence[int]) -> pd.DataFrame:
    """The distances of A to E, from the ten above the diagonal."""
    D = np.zeros((5, 5), dtype=int)
    D[np.triu_indices(5, 1)] = upper
    return pd.DataFrame(D + D.T, index=list("ABCDE"), columns=list("ABCDE"))


def no_ties(levels: Floats) -> bool:
    gaps = np.abs(levels[:, None] - levels)[np.triu_indices(len(levels), 1)]
    return bool(np.diff(np.sort([0, *gaps])).min() > 1e-9)


@functools.cache
def yeast() -> pd.DataFrame:
    return datasets.load("spellman").table.dropna(thresh=59)
