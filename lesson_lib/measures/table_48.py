"""The simulations of Table 4.8 in the lecture notes: their set-up, and the published scores."""

from collections.abc import Callable
from math import comb

import numpy as np
import pandas as pd

from ..algorithms.mate_model import MateModel
from ..data.labels import Labels
from ..data.simulate import SIGMA, planted_similarities
from ..errors import check_choice, check_count
from ..progress import progress
from .agreement import jaccard

STRUCTURES = {"6 x 50": [50] * 6, "10 x 30": [30] * 10, "10, 20, ..., 80": list(range(10, 81, 10))}
PUBLISHED = pd.DataFrame(
    [[1, 1, 0.98, 0.85], [1, 0.96, 0.71, 0.1], [1, 1, 0.97, 0.83]],
    index=list(STRUCTURES),
    columns=pd.Index([2, 1, 0.8, 0.6], name="t"),
    dtype=float,
)


def planted(structure: str, t: float, seed: int = 0) -> tuple[pd.DataFrame, pd.Series, MateModel]:
    """The similarities of one run, its true labels, and the model that they were drawn from."""
    check_choice("structure", structure, STRUCTURES)
    sizes = STRUCTURES[structure]
    data = planted_similarities(sizes, t, seed)
    p = sum(comb(size, 2) for size in sizes) / comb(sum(sizes), 2)
    return data.table, pd.Series(data.labels), MateModel(p, t * SIGMA, SIGMA, 0, SIGMA)


def recompute(method: Callable[[pd.DataFrame, MateModel], Labels], runs: int) -> pd.DataFrame:
    """The whole table for `method(S, model)`: each cell's mean Jaccard score."""
    check_count("runs", runs, 1)
    scores = np.empty((*PUBLISHED.shape, runs))
    with progress("Table 4.8", scores.size) as done:
        for row, column, run in np.ndindex(*scores.shape):
            t = PUBLISHED.columns.to_numpy()[column]
            S, truth, model = planted(PUBLISHED.index[row], t, run)
            scores[row, column, run] = jaccard(truth, method(S, model))
            done.update()
    return pd.DataFrame(scores.mean(axis=2), PUBLISHED.index, PUBLISHED.columns)
