"""Tables with biclusters hidden in them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError, check_count, check_number


class Planted(NamedTuple):
    table: pd.DataFrame
    modules: dict[str, tuple[range, range]]  # the rows and the columns of each


def planted_modules(swing: float = 1, seed: int = 0) -> Planted:
    """Two modules of 40 genes and 10 conditions, sharing 15 genes, in a table of 100 by 30.

    The background is normal with sd 1. In a module, each gene has its own level (sd 0.3), and
    all follow one wave of height `swing`, with a measurement error of sd 0.05.
    """
    check_number("swing", swing)
    if abs(swing) > 1000:
        raise InputError(f"swing must lie between -1000 and 1000; got {swing!r}.")
    check_count("seed", seed, 0)
    random = np.random.default_rng(seed)
    values = random.normal(size=(100, 30))
    modules = {"cell cycle": (range(40), range(10)), "stress": (range(25, 65), range(12, 22))}
    for rows, columns in modules.values():
        wave = swing * np.sin(np.linspace(0, 2 * np.pi, len(columns), endpoint=False))
        levels = random.normal(0, 0.3, (len(rows), 1))
        error = random.normal(0, 0.05, (len(rows), len(columns)))
        values[np.ix_(rows, columns)] = levels + wave + error
    genes, conditions = [f"g{i + 1}" for i in range(100)], [f"c{j + 1}" for j in range(30)]
    return Planted(pd.DataFrame(values, genes, conditions), modules)


def toy_bicluster() -> pd.DataFrame:
    """Seven genes, small enough to search by hand. Four are nearly parallel; one mirrors them."""
    genes = {
        "A": [1, 4, 2, 6, 9],
        "B": [8, 1, 7, 2, 4],
        "C": [3, 6, 4, 8, 2],
        "D": [2, 5, 4, 7, 5],
        "E": [7, 4, 6, 2, 6],
        "F": [4, 7, 5, 9, 8],
        "G": [5, 5, 9, 3, 1],
    }
    return pd.DataFrame(genes, index=[f"c{j + 1}" for j in range(5)]).T
