"""Run a clustering function that the caller supplies, on the real table or on a noisy copy."""

import inspect
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..algorithms.tree import Tree
from ..data.labels import as_labels
from ..data.tables import Floats, Ints, Table, as_table
from ..errors import InputError, check_count

Method: TypeAlias = Callable[..., Any]


def run_method(method: Method, frame: pd.DataFrame, *k: int) -> Any:
    if not callable(method):
        got = type(method).__name__
        raise InputError(f"Pass a function that clusters a table, such as ll.kmeans; got {got}.")
    try:
        inspect.signature(method).bind(frame, *k)
    except TypeError as error:
        call = "(table, k)" if k else "(table); if it takes 2 arguments, pass k too"
        raise InputError(f"The function could not be called as function{call}: {error}.") from None
    return method(frame.copy(), *k)  # a copy, in case the function changes its table


def labels_by(method: Method, frame: pd.DataFrame, k: int | None) -> Ints:
    """`method(table)`, or `method(table, k)`, may give labels or a result that holds them."""
    if k is not None:
        check_count("k", k, 1, len(frame))
    result = run_method(method, frame, *([] if k is None else [k]))
    if isinstance(result, Tree):
        raise InputError("The function gave a tree, not clusters. Have it return tree.cut(k=k).")
    result = getattr(result, "labels_", result)  # as scikit-learn names them
    return as_labels(result, frame.index, "The function's result").to_numpy()


def noise_level(frame: pd.DataFrame, noise: Table | float | None) -> Floats:
    """The standard deviation for each cell. By default, a quarter of a typical row's own."""
    if noise is None:
        noise = frame.std(axis=1, ddof=0).median() / 4
        if not noise > 0:
            raise InputError("The rows are flat, so they suggest no size of noise. Pass noise=.")
    if isinstance(noise, pd.DataFrame) and not (
        noise.index.equals(frame.index) and noise.columns.equals(frame.columns)
    ):
        raise InputError("A DataFrame of noise must have the table's names, in the same order.")
    level = as_table([[noise]] if np.ndim(noise) == 0 else noise).to_numpy()
    if level.shape not in [(1, 1), frame.shape] or not (level >= 0).all():
        raise InputError(
            "noise must be a standard deviation of 0 or more, or a table of one a cell."
        )
    return level
