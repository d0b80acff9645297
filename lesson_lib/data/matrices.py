"""Check a square matrix of distances."""

import numpy as np
import pandas as pd
from scipy.linalg import issymmetric

from ..errors import InputError, check_size
from .tables import LARGEST, Floats, Table, as_floats, cell, first_true, quoted

FROM_TABLE = "If this is an expression table, pass ll.distances(table, metric) instead."
ROUNDING = 1e-6  # relative; covers a matrix that was computed in single precision


def as_distances(D: Table, job: str, limit: int) -> tuple[Floats, pd.Index]:
    """The exactly symmetric values (do not write to them) and the names."""
    frame = _as_square(D)
    check_size(job, len(frame), limit, matrices=2)
    values = frame.to_numpy()
    clean = values.min() >= 0 and values.max() <= LARGEST and not values.diagonal().any()
    if not (clean and issymmetric(values)):
        values = _without_rounding_noise(frame)
    # A symmetric matrix is its own transpose, so take whichever has its rows together in memory.
    return (values.T if values.flags.f_contiguous else values), frame.index


def _as_square(matrix: Table) -> pd.DataFrame:
    """A frame with the same names, in the same order, on both axes."""
    frame = as_floats(matrix)
    rows, columns = frame.axes
    if len(rows) != len(columns):
        raise InputError(
            f"Expected a square matrix; got {len(rows)} rows and {len(columns)} columns. "
            + FROM_TABLE
        )
    if rows.equals(columns):
        return frame
    as_text = frame.index.map(str), frame.columns.map(str)  # CSV headers turn 7 into "7"
    if as_text[0].equals(as_text[1]):
        return frame
    if as_text[0].is_unique and set(as_text[0]) == set(as_text[1]):
        return frame.iloc[:, as_text[1].get_indexer(as_text[0])]
    numbered = pd.RangeIndex(len(rows))
    if rows.equals(numbered) or columns.equals(numbered):
        names = columns if rows.equals(numbered) else rows
        return pd.DataFrame(frame.to_numpy(), index=names, columns=names, copy=False)
    odd = int(np.argmax(as_text[0] != as_text[1]))
    raise InputError(
        f"Row {quoted(rows[odd])} faces column {quoted(columns[odd])}, but a square matrix has "
        f"the same names on both axes. {FROM_TABLE}"
    )


def _without_rounding_noise(frame: pd.DataFrame) -> Floats:
    values = frame.to_numpy()

    def refuse(bad: np.ndarray, problem: str) -> None:
        if bad.any():
            row, column = first_true(bad)
            place = cell(frame, row, column)
            raise InputError(f"The distance at {place} is {values[row, column]:.10g}. {problem}")

    refuse(~(np.abs(values) <= LARGEST), "Every pair needs a finite distance: drop that gene.")
    sample = np.abs(values[:: 1 + len(values) // 50])
    near = np.quantile(sample[sample > 0], 0.25, method="lower") if sample.any() else 0
    noise = ROUNDING * min(sample.max(), 1000 * near) + 1e-14  # an outlier excuses nothing
    similarities = np.allclose(values.diagonal(), 1)
    remedy = "If these are similarities S, pass 1 - S." if similarities else FROM_TABLE
    refuse(np.diag(np.abs(values.diagonal()) > noise), f"A gene is at 0 from itself. {remedy}")
    refuse(values < -noise, f"Distances cannot be negative. {FROM_TABLE}")
    refuse(
        ~np.isclose(values, values.T, rtol=ROUNDING, atol=noise),
        "The mirror cell differs, but distances are symmetric. Correct one of the two, or pass "
        f"(D + D.T) / 2. {FROM_TABLE}",
    )
    values = np.maximum((values + values.T) / 2, 0)
    np.fill_diagonal(values, 0)
    return values
