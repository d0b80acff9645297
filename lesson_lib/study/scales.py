"""Guess what kind of numbers a table holds, and so which logarithm it needs."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data.tables import Floats


class Scale(NamedTuple):
    log: str  # a key of LOGS
    why: str


def some_rows(table: pd.DataFrame, cells: int = 200_000) -> Floats:
    """Rows from all through the table, which are enough to see a distribution."""
    return table.to_numpy()[:: 1 + table.size // cells]


def guess_scale(table: pd.DataFrame) -> Scale:
    values = some_rows(table)
    values = values[~np.isnan(values)]
    if not values.any():
        return Scale("none", "There are hardly any values other than gaps and zeros.")
    low, middle, high = np.quantile(values[values != 0], [0.01, 0.5, 0.99])
    skewed, least = high - middle > 3 * (middle - low), np.nanmin(table.to_numpy())
    if skewed and least >= 0 and (values % 1 == 0).all():
        return Scale(
            "log2 counts per million",
            "These look like raw counts: whole numbers, a few of them huge. They need scaling "
            "for each sample's depth, and a logarithm.",
        )
    if skewed and least > 0 and 0.5 < middle < 2:
        return Scale("log2", "These look like ratios, round about 1. They need a logarithm.")
    if skewed and high > max(30, -10 * low):
        log = "log2(x + 1)" if least >= 0 else "log2, floored at 1"
        return Scale(log, "A few values are far above the rest, so these need a logarithm.")
    return Scale("none", "The values have no long upper tail, so they seem to be logged already.")
