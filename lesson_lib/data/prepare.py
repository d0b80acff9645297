"""What is done to a table before it is clustered. Each function returns a new table."""

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice, check_count
from .tables import Floats, Table, as_table, is_flat, refuse_genes

DROP_FLAT = "Drop such genes first, with ll.screen(table)."


def standardize(table: Table) -> pd.DataFrame:
    """Give every gene mean 0 and variance 1. The variance is a plain mean; gaps stay gaps."""
    frame = as_table(table)
    values = frame.to_numpy()
    refuse_genes(frame, is_flat(values), "is flat, so it has no spread to divide by", DROP_FLAT)
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    centred /= np.nanmax(np.abs(centred), axis=1, keepdims=True)  # or tiny squares would vanish
    return _like(frame, centred / np.nanstd(centred, axis=1, keepdims=True))


def impute(table: Table) -> pd.DataFrame:
    """Fill each gap with the mean of that gene's other values."""
    frame = as_table(table)
    values = frame.to_numpy()
    gaps = np.isnan(values)
    refuse_genes(frame, gaps.all(axis=1), "has no values to take a mean of", DROP_FLAT)
    return _like(frame, np.where(gaps, np.nanmean(values, axis=1, keepdims=True), values))


def screen(table: Table, keep: int | None = None) -> pd.DataFrame:
    """Drop flat and empty genes; with `keep`, leave at most that many, the most variable."""
    frame = as_table(table)
    frame = frame.loc[~is_flat(frame.to_numpy())].copy()
    if frame.empty:
        raise InputError("Every gene is flat or empty, so screening would leave nothing.")
    if keep is None:
        return frame
    check_count("keep", keep, 1)
    most_variable = np.argsort(-np.nanvar(frame.to_numpy(), axis=1), kind="stable")[:keep]
    return frame.iloc[np.sort(most_variable)]


def shuffle(table: Table, within: str = "rows", seed: int = 0) -> pd.DataFrame:
    """A control with the same values and no structure: permute "rows", "columns" or "both"."""
    axes = {"rows": [1], "columns": [0], "both": [1, 0]}
    check_choice("within", within, axes)
    check_count("seed", seed, 0)
    frame = as_table(table)
    values, random = frame.to_numpy(), np.random.default_rng(seed)
    for axis in axes[within]:
        values = random.permuted(values, axis=axis)
    return _like(frame, values)


def _like(frame: pd.DataFrame, values: Floats) -> pd.DataFrame:
    return pd.DataFrame(values, index=frame.index, columns=frame.columns, copy=False)
