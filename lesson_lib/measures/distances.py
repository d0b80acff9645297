"""How far apart, or how alike, every pair of genes is. For samples, pass `table.T`."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ..data.tables import LARGEST, Floats, Table, as_frame, as_table, refuse_gaps
from ..errors import InputError, check_choice, check_size
from .blocks import Band, symmetric_matrix
from .correlation import CORRELATIONS, correlation
from .euclidean import Cloud

METRICS = (*CORRELATIONS, "euclidean", "manhattan", "hamming")
MOST_GENES = 15_000


def similarities(table: Table, metric: str = "pearson") -> pd.DataFrame:
    """The "pearson", "uncentered", "absolute" or "spearman" correlation of each pair of rows."""
    check_choice("metric", metric, CORRELATIONS)
    frame = as_table(table)
    return _square(frame, correlation(frame, metric), diagonal=1)


def distances(table: Table, metric: str = "pearson") -> pd.DataFrame:
    """1 minus a correlation, or the "euclidean", "manhattan" or "hamming" distance of rows.

    Hamming distance is the share of conditions that differ; its values may be any categories.
    """
    check_choice("metric", metric, METRICS)
    if metric in CORRELATIONS:
        frame = as_table(table)
        similarity = correlation(frame, metric)
        return _square(frame, partial(_one_minus, similarity), diagonal=0)
    if metric == "hamming":
        frame = as_frame(table)
        refuse_gaps(frame, "Drop that gene, or give gaps a category of their own.")
        if frame.isin([np.inf, -np.inf]).any(axis=None):
            as_table(frame)  # which refuses it
        values = pd.factorize(frame.to_numpy().ravel())[0].reshape(frame.shape).astype(float)
    else:
        frame = as_table(table, gaps=False)
        values = np.ascontiguousarray(frame)
    if metric == "euclidean":
        return _square(frame, _euclidean(values), diagonal=0)
    measure = partial(cdist, metric="cityblock" if metric == "manhattan" else "hamming")
    return _square(frame, lambda rows, columns: measure(values[rows], values[columns]), diagonal=0)


def _one_minus(similarity: Band, rows: slice, columns: slice) -> Floats:
    r = similarity(rows, columns)
    return np.subtract(1, r, out=r)


def _euclidean(values: Floats) -> Band:
    if 0 < np.abs(values).max() < 1 / LARGEST:
        raise InputError("The values are too small to square. Multiply the table by 1e100 first.")
    cloud = Cloud(values)

    def band(rows: slice, columns: slice) -> Floats:
        squared = cloud.by_product(cloud.x[rows], columns)
        np.fill_diagonal(squared, np.inf)
        risky = squared.min(axis=1) < 1e-2 * cloud.squares[rows]  # too close for the product
        squared[risky] = cdist(values[rows][risky], values[columns], "sqeuclidean")
        return np.sqrt(squared, out=squared)

    return band


def _square(frame: pd.DataFrame, band: Band, diagonal: float) -> pd.DataFrame:
    check_size("A matrix of all pairs", len(frame), MOST_GENES)
    matrix = symmetric_matrix(len(frame), band, diagonal)
    return pd.DataFrame(matrix, index=frame.index, columns=frame.index, copy=False)
