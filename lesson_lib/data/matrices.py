"""Check a square matrix of distances, similarities or weights."""

from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from ..errors import InputError, check_size
from .tables import LARGEST, Floats, Mask, Table, as_floats, cell, first_true, quoted

FROM_TABLE = "If this is an expression table, pass ll.distances(table, metric) instead."
SIMILARITIES_FROM_TABLE = "If this is an expression table, pass ll.similarities(table) instead."
ROUNDING = 1e-6  # relative; covers a matrix that was computed in single precision


def as_distances(D: Table, job: str, limit: int) -> tuple[Floats, pd.Index]:
    """The exactly symmetric values (do not write to them) and the names."""
    frame = _as_square(D, FROM_TABLE)
    check_size(job, len(frame), limit, matrices=2)
    values = frame.to_numpy()
    if values.diagonal().any() or not _is_clean(values, least=0):
        values = _without_rounding_noise(frame)
    # A symmetric matrix is its own transpose, so take whichever has its rows together in memory.
    return (values.T if values.flags.f_contiguous else values), frame.index


def as_similarities(
    S: Table, job: str, limit: int, noun: str = "similarity"
) -> tuple[Floats, pd.Index]:
    """An exactly symmetric copy of the values, and the names. The diagonal is ignored: it is 0."""
    frame = _as_square(S, SIMILARITIES_FROM_TABLE)
    check_size(job, len(frame), limit, matrices=3)
    values = np.array(frame, order="C")
    np.fill_diagonal(values, 0)
    if not _is_clean(values, least=-LARGEST):
        problem = (
            f"The mirror cell differs, but a pair has only one {noun}. Correct one of the two, or "
            f"average the matrix with its transpose. {SIMILARITIES_FROM_TABLE}"
        )
        _refuse(frame, noun, _asymmetric(values, _noise(frame, values, noun)), problem)
        values = (values + values.T) / 2
    return values, frame.index


def _is_clean(values: Floats, least: float) -> bool:
    """Exactly symmetric and within range. One tile at a time, so each cell is fetched only once."""
    spans = [slice(start, start + 256) for start in range(0, len(values), 256)]
    for rows, columns in combinations_with_replacement(spans, 2):
        tile, mirror = values[rows, columns].copy(), values[columns, rows].T
        if not (least <= tile.min() and tile.max() <= LARGEST and (tile == mirror).all()):
            return False
    return True


def _as_square(matrix: Table, remedy: str) -> pd.DataFrame:
    """A frame with the same names, in the same order, on both axes."""
    frame = as_floats(matrix)
    rows, columns = frame.axes
    if len(rows) != len(columns):
        raise InputError(
            f"Expected a square matrix; got {len(rows)} rows and {len(columns)} columns. {remedy}"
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
        f"the same names on both axes. {remedy}"
    )


def _without_rounding_noise(frame: pd.DataFrame) -> Floats:
    values = frame.to_numpy()
    refuse = partial(_refuse, frame, "distance")
    noise = _noise(frame, values, "distance")
    similarities = np.allclose(values.diagonal(), 1)
    remedy = "If these are similarities S, pass 1 - S." if similarities else FROM_TABLE
    refuse(np.diag(np.abs(values.diagonal()) > noise), f"A gene is at 0 from itself. {remedy}")
    refuse(values < -noise, f"Distances cannot be negative. {FROM_TABLE}")
    refuse(
        _asymmetric(values, noise),
        "The mirror cell differs, but distances are symmetric. Correct one of the two, or pass "
        f"(D + D.T) / 2. {FROM_TABLE}",
    )
    values = np.maximum((values + values.T) / 2, 0)
    np.fill_diagonal(values, 0)
    return values


def _noise(frame: pd.DataFrame, values: Floats, noun: str) -> float:
    """How large an error rounding can explain. Values that are not finite are refused."""
    finite = np.abs(values) <= LARGEST
    _refuse(frame, noun, ~finite, f"Every pair needs a finite {noun}: drop that gene.")
    sample = np.abs(values[:: 1 + len(values) // 50])
    near = np.quantile(sample[sample > 0], 0.25, method="lower") if sample.any() else 0
    return ROUNDING * min(sample.max(), 1000 * near) + 1e-14  # an outlier excuses nothing


def _asymmetric(values: Floats, noise: float) -> Mask:
    return ~np.isclose(values, values.T, rtol=ROUNDING, atol=noise)


def _refuse(frame: pd.DataFrame, noun: str, bad: Mask, problem: str) -> None:
    if bad.any():
        row, column = first_true(bad)
        value = frame.to_numpy()[row, column]
        raise InputError(f"The {noun} at {cell(frame, row, column)} is {value:.10g}. {problem}")
