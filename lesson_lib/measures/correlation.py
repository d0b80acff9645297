"""Correlations between genes. Two genes are compared on the conditions that both have."""

import numpy as np
import pandas as pd

from ..data.prepare import DROP_FLAT
from ..data.tables import Floats, Ints, Mask, first_true, is_flat, quoted, refuse_genes
from ..errors import InputError
from .blocks import Band

CORRELATIONS = ("pearson", "uncentered", "absolute", "spearman")


def unit_rows(values: Floats, centre: bool = True) -> Floats:
    """Rows of length 1, whose dot product is their correlation. A gap counts for nothing."""
    if centre:
        values = values - np.nanmean(values, axis=1, keepdims=True)
    values = np.nan_to_num(values)
    values = values / np.abs(values).max(axis=1, keepdims=True)  # or tiny squares would vanish
    return values / np.linalg.norm(values, axis=1, keepdims=True)


def fingerprints(frame: pd.DataFrame) -> Floats:
    """Rows whose dot product is Pearson's r, once each gap is filled with its gene's mean."""
    check_genes(frame)
    return unit_rows(frame.to_numpy())


def correlation(frame: pd.DataFrame, metric: str) -> Band:
    """A function that correlates one slice of the genes with another."""
    values, centre = frame.to_numpy(), metric != "uncentered"
    least = check_genes(frame, centre, " or, if the table has so few conditions, use 'euclidean'")
    if metric == "spearman":
        values = frame.rank(axis=1).to_numpy()
    units = unit_rows(values, centre)
    gaps = _Gaps(frame.index, values, units, metric, least) if np.isnan(values).any() else None

    def band(rows: slice, columns: slice) -> Floats:
        r = gaps.correlate(rows, columns) if gaps else units[rows] @ units[columns].T
        return (np.abs(r) if metric == "absolute" else r).clip(-1, 1, out=r)

    return band


def check_genes(frame: pd.DataFrame, centre: bool = True, otherwise: str = "") -> int:
    """Refuse genes that have no correlation. Returns how many values a correlation needs."""
    values = frame.to_numpy()
    least = 3 if centre else 2  # with fewer conditions a correlation can only be 1 or -1
    few = (~np.isnan(values)).sum(axis=1) < least
    problem = f"has fewer than {least} values, too few for a correlation"
    refuse_genes(frame, few, problem, f"Drop such genes{otherwise}.")
    refuse_genes(frame, _undefined(values, centre), "is flat, so it has no correlation", DROP_FLAT)
    return least


def _undefined(values: Floats, centre: bool) -> Mask:
    return is_flat(values) if centre else np.nansum(np.abs(values), axis=1) == 0


class _Gaps:
    """Correlation when every pair of genes has its own set of shared conditions."""

    def __init__(
        self, names: pd.Index, values: Floats, units: Floats, metric: str, least: int
    ) -> None:
        self.names, self.values, self.units = names, values, units
        self.centre, self.ranked, self.least = metric != "uncentered", metric == "spearman", least
        self.present = (~np.isnan(values)).astype(float)
        self.genes = np.arange(len(values))

    def correlate(self, rows: slice, columns: slice) -> Floats:
        """A product with the 0/1 matrix `present` sums over the shared conditions only."""
        x, has_x = self.units[rows], self.present[rows]
        y, has_y = self.units[columns].T, self.present[columns].T
        shared = has_x @ has_y
        if shared.min() < self.least:
            i, j = first_true(shared < self.least)
            problem = f"share {shared[i, j]:.0f} condition(s), and a correlation needs {self.least}"
            self._refuse(self.genes[rows][i], self.genes[columns][j], problem)
        xy, xx, yy = x @ y, x**2 @ has_y, has_x @ y**2
        if self.centre:
            sum_x, sum_y = x @ has_y, has_x @ y
            xy -= sum_x * sum_y / shared
            xx -= sum_x**2 / shared
            yy -= sum_y**2 / shared
        # Redo a pair if too little variance is left to trust, or if a gap has moved its ranks.
        redo = np.minimum(xx, yy) < 1e-4
        if self.ranked:
            redo |= shared < np.maximum.outer(has_x.sum(axis=1), has_y.sum(axis=0))
        r = xy / np.sqrt(np.where(redo, 1, xx * yy))
        for i in np.flatnonzero(redo.any(axis=1)).tolist():
            r[i, redo[i]] = self._one_by_one(self.genes[rows][i], self.genes[columns][redo[i]])
        return r

    def _one_by_one(self, gene: int, others: Ints) -> Floats:
        missing = self.present[gene] * self.present[others] == 0
        sides = [np.where(missing, np.nan, self.values[genes]) for genes in (gene, others)]
        flat = _undefined(sides[0], self.centre) | _undefined(sides[1], self.centre)
        if flat.any():
            self._refuse(gene, others[flat.argmax()], "share only conditions where one is flat")
        x, y = (unit_rows(_reranked(v) if self.ranked else v, self.centre) for v in sides)
        return (x * y).sum(axis=1)

    def _refuse(self, one: int, other: int, problem: str) -> None:
        raise InputError(
            f"Genes {quoted(self.names[one])} and {quoted(self.names[other])} {problem}. "
            "Drop one of them, or fill the gaps with ll.impute(table)."
        )


def _reranked(ranks: Floats) -> Floats:
    """Close the holes that gaps left in each row of ranks, by counting instead of sorting."""
    rows, slots = len(ranks), 2 * ranks.shape[1] + 1  # tied ranks end in .5, so count halves
    slot = np.nan_to_num(2 * ranks).astype(int) + slots * np.arange(rows)[:, None]
    count = np.bincount(slot.ravel(), minlength=rows * slots)
    midrank = count.cumsum() - count / 2  # too high by one constant a row, which centring removes
    return np.where(np.isnan(ranks), np.nan, midrank[slot])
