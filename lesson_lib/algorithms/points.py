"""Genes as points, and their squared distances to a few centres, for k-means and mixtures."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ..data.tables import Floats, Ints, Table, as_frame, as_table
from ..errors import InputError, check_count
from ..measures.euclidean import Cloud
from .ties import TIE

MOST_CENTRES = 1000
MOST_PAIRS = 50_000_000  # of a gene and a centre
FEW = 20_000  # multiplications; below this, a speed trick costs more than it saves


class Points(Cloud):
    def __init__(self, table: Table, k: int) -> None:
        check_count("k", k, 1)
        check_pairs(table, k)
        frame = as_table(table, gaps=False)
        super().__init__(frame.to_numpy())
        (self.n, self.m), (self.names, self.conditions) = frame.shape, frame.axes
        self.typical = np.partition(self.squares, self.n // 2)[self.n // 2]
        self._latest: tuple[Floats, Floats] = np.empty(0), np.empty(0)
        self._sums: tuple[Ints, Floats] = np.full(self.n, -1), np.empty(0)
        self._check_room_for(k)

    def squared_distances(self, centres: Floats) -> Floats:
        """One row a centre, one column a gene. Only centres that moved are measured again."""
        if self.x.size * len(centres) < FEW:
            return cdist(centres, self.x, "sqeuclidean")
        last, squared = self._latest
        if last.shape != centres.shape or (moved := (last != centres).any(axis=1)).all():
            squared = self._measure(centres)
        elif moved.any():
            squared = squared.copy()
            squared[moved] = self._measure(centres[moved])
        self._latest = centres, squared
        return squared

    def means(self, labels: Ints) -> Floats:
        """Each cluster's mean. If few genes changed cluster, the last sums are only corrected."""
        sizes, (last, sums) = np.bincount(labels), self._sums
        member = np.eye(len(sizes))
        moved = np.flatnonzero(labels != last)
        # Taking a far outlier away from a sum would leave only its rounding error.
        if 4 * len(moved) < self.n and (self.squares[moved] < 1e4 * self.typical).all():
            sums = sums + (member[labels[moved]] - member[last[moved]]).T @ self.x[moved]
        else:
            sums = (self.x.T @ member[labels]).T
        self._sums = labels, sums
        return sums / sizes[:, None]

    def _measure(self, c: Floats) -> Floats:
        squared = self.by_product(c)
        risky = np.flatnonzero(squared.min(axis=0) < 1e-4 * self.squares)
        if len(risky):
            squared[:, risky] = cdist(c, self.x[risky], "sqeuclidean")
        return squared

    def as_centres(self, start: Table, k: int) -> Floats:
        """The caller's starting centres, measured from the origin."""
        wanted = f"start must be {k} centres of {self.m} numbers each, as in table.iloc[:{k}]."
        try:
            frame = as_table(start, gaps=False)
        except InputError as error:
            raise InputError(f"{wanted} {error}") from None
        if frame.shape != (k, self.m):
            raise InputError(f"{wanted} It has {frame.shape[0]} of {frame.shape[1]}.")
        named = isinstance(start, pd.DataFrame) and frame.columns.is_unique
        if named and set(frame.columns) == set(self.conditions):
            frame = frame.reindex(columns=self.conditions)
        return frame.to_numpy() - self.origin

    def as_profiles(self, centres: Floats) -> pd.DataFrame:
        return pd.DataFrame(centres + self.origin, columns=self.conditions, copy=False)

    def _check_room_for(self, k: int) -> None:
        if len(set(self.x[: 2 * k, 0].tolist())) < k:  # one column nearly always settles it
            refuse_too_few(len(np.unique(self.x, axis=0)), k)
        check_count("k", k, 1, MOST_CENTRES)
        if self.squares.max() < 1e-200 and self.x.any():
            raise InputError("The genes differ by under 1e-100. Multiply the table by a constant.")


def check_pairs(table: Table, k: int) -> None:
    """Refuse before the table is copied. A k above the number of rows has its own message."""
    n, m = as_frame(table).shape
    if n * min(n, k) > MOST_PAIRS:
        raise InputError(
            f"{n:,} genes times k = {k:,} is over the limit of {MOST_PAIRS:,}, and would need "
            f"about {16 * n * (k + m) / 1e9:.1f} GB. Lower k, or keep the most variable "
            "genes with ll.screen(table, keep=...)."
        )


def refuse_too_few(distinct: int, k: int) -> None:
    if distinct < k:
        raise InputError(
            f"k = {k} clusters need {k} distinct rows, but the number of distinct rows is "
            f"{distinct}. Choose k of at most {distinct}."
        )


def first_least(values: Floats) -> Ints:
    """As argmin(axis=0) for values of at least 0, but a near tie goes to the lowest index."""
    least = values <= values.min(axis=0) * (1 + TIE)
    if least.ndim == 1 or least.size < FEW:
        return least.argmax(axis=0)
    countdown = np.arange(len(values), 0, -1, dtype=np.int16)[:, None]  # max is quicker than argmax
    return len(values) - (least * countdown).max(axis=0).astype(np.intp)
