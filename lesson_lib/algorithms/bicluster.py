"""What a biclustering search returns, and the checks of what it is given."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.tables import Ints, Table, as_table
from ..errors import InputError, check_number
from .steps import Record
from .submatrix import Submatrix

MOST_CELLS, MOST_ROWS, MOST_COLUMNS = 2_500_000, 25_000, 2_500


class Bicluster(Record):
    rows: Ints  # positions in the table, in order
    columns: Ints
    signs: Ints  # -1 for an inverted row, otherwise 1
    score: float  # H of `table`
    table: pd.DataFrame  # its cells under their names, with inverted rows negated

    @classmethod
    def of(cls, block: Submatrix, frame: pd.DataFrame) -> "Bicluster":
        rows, columns = block.members
        table = pd.DataFrame(block.values, frame.index[rows], frame.columns[columns])
        return cls(rows, columns, block.signs.astype(np.intp), block.H, table)

    @property
    def volume(self) -> int:
        return len(self.rows) * len(self.columns)

    def __repr__(self) -> str:
        inverted = f" ({np.sum(self.signs < 0):,} inverted)" if min(self.signs) < 0 else ""
        return (
            f"Bicluster of {len(self.rows):,} rows{inverted} and {len(self.columns):,} columns, "
            f"H = {self.score:.4g}"
        )


def as_searchable(table: Table, most_cells: int = MOST_CELLS) -> pd.DataFrame:
    frame = as_table(table)
    n, m = frame.shape
    if min(n, m) < 2:
        raise InputError(
            f"The table is {n:,} × {m:,}. Give at least two rows and two columns: "
            "a single row or column always has H = 0."
        )
    if n > MOST_ROWS or m > MOST_COLUMNS or n * m > most_cells:
        raise InputError(
            f"This search takes at most {most_cells:,} cells, {MOST_ROWS:,} rows and "
            f"{MOST_COLUMNS:,} columns; the table is {n:,} × {m:,}, and would need about "
            f"{max(1, 50 * n * m / 1e6):,.0f} MB and a long time. Put the genes in rows, and "
            "keep the most variable with ll.screen(table, keep=...)."
        )
    if frame.isna().to_numpy().all():
        raise InputError("Every cell of the table is a gap. Check how it was read.")
    return frame


def check_at_least(argument: str, value: float, least: float, why: str) -> None:
    check_number(argument, value)
    if value < least:
        raise InputError(f"{argument} must be at least {least}, because {why}; got {value!r}.")


def check_limits(delta: float, alpha: float = 1) -> None:
    check_at_least("delta", delta, 0, "H is a mean of squares")
    check_at_least("alpha", alpha, 1, "only a row that scores above H is safe to delete")


def marks_of(argument: str, positions: object, size: int) -> NDArray[np.int8]:
    """1 at each of the positions, 0 elsewhere."""
    listed = list(positions) if isinstance(positions, list | tuple | range | np.ndarray) else []
    valid = all(np.issubdtype(type(p), np.integer) and 0 <= p < size for p in listed)
    if not valid or len(set(listed)) < 2:
        raise InputError(
            f"{argument} must list at least two positions from 0 to {size - 1}; got {positions!r}."
        )
    return np.isin(np.arange(size), listed).astype(np.int8)
