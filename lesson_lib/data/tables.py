"""Turn whatever the caller passed as a table into a DataFrame, or say what is wrong with it."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError

Table: TypeAlias = Any  # genes in rows: a DataFrame, an array or nested lists
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

LARGEST = 1e100  # sums of squares of anything smaller cannot overflow


def quoted(name: object) -> str:
    """A gene's or a condition's name as messages show it."""
    return f"'{name}'" if isinstance(name, str) else str(name)


def cell(frame: pd.DataFrame, row: int, column: int) -> str:
    return f"row {quoted(frame.index[row])}, column {quoted(frame.columns[column])}"


def first_true(mask: Mask) -> tuple[int, int]:
    row, column = divmod(int(mask.argmax()), mask.shape[1])
    return row, column


def as_frame(table: Table) -> pd.DataFrame:
    """A rectangular, non-empty DataFrame of any values."""
    if isinstance(table, list | tuple) and all(map(pd.api.types.is_list_like, table)):
        for position, row in enumerate(table):
            if len(row) != len(table[0]):
                raise InputError(
                    f"Row {position} has {len(row)} values but row 0 has {len(table[0])}. "
                    "Give every row the same length, with None for a gap."
                )
        table = pd.DataFrame(table)
    if not isinstance(table, pd.DataFrame | np.ndarray) or table.ndim != 2:
        shape = f" of shape {table.shape}" if hasattr(table, "shape") else ""
        raise InputError(
            "Expected rows and columns (a DataFrame, a 2-D array or a list of rows); "
            f"got {type(table).__name__}{shape}."
        )
    if 0 in table.shape:
        raise InputError(f"The table is empty: {table.shape[0]} rows, {table.shape[1]} columns.")
    return pd.DataFrame(table, copy=False)


def as_floats(table: Table) -> pd.DataFrame:
    """A DataFrame of floats, gaps as NaN. It may share memory with the input: do not write."""
    frame = as_frame(table)
    if not all(dtype.kind in "fiub" for dtype in set(frame.dtypes)):
        frame = frame.astype(object).where(frame.notna(), np.nan)
        for (row, column), value in np.ndenumerate(frame.to_numpy()):
            try:
                float(value)
            except (TypeError, ValueError):
                raise InputError(
                    f"The value {value!r} at {cell(frame, row, column)} is not a number. "
                    "Correct it or, if that column holds names, make it the index."
                ) from None
    values = frame.to_numpy(dtype=float)
    return pd.DataFrame(values, index=frame.index, columns=frame.columns, copy=False)


def as_table(table: Table, *, gaps: bool = True) -> pd.DataFrame:
    """As `as_floats`, refusing infinities, and gaps too unless they are allowed."""
    frame = as_floats(table)
    too_large = np.abs(frame.to_numpy()) > LARGEST
    if too_large.any():
        row, column = first_true(too_large)
        raise InputError(
            f"The value at {cell(frame, row, column)} is {frame.to_numpy()[row, column]}: "
            "infinite, or too large to use. Replace it with a gap (NaN). If it is the log of 0, "
            "add a small number before taking logs."
        )
    if not gaps:
        refuse_gaps(frame, "Fill the gaps first, with ll.impute(table).")
    return frame


def refuse_gaps(frame: pd.DataFrame, remedy: str) -> None:
    gaps = frame.isna().to_numpy()
    if gaps.any():
        raise InputError(f"There is a gap at {cell(frame, *first_true(gaps))}. {remedy}")


def refuse_genes(frame: pd.DataFrame, bad: Any, problem: str, remedy: str) -> None:
    """Raise for the first gene that `bad` marks, and say how many more there are."""
    if bad.any():
        others = f" (and {bad.sum() - 1} more)" if bad.sum() > 1 else ""
        raise InputError(
            f"Gene {quoted(frame.index[int(bad.argmax())])}{others} {problem}. {remedy}"
        )


def is_flat(values: Floats) -> Mask:
    """Which rows have no variation beyond rounding, or no values at all."""
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    return ~(high - low > 1e-15 * np.maximum(np.abs(low), np.abs(high)))
