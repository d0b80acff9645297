"""Check a clustering given as one label a gene."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..errors import InputError
from .tables import Ints, quoted

Labels: TypeAlias = Any  # a Series, a dict, a list or an array; or a result that has `.labels`


def as_labels(labels: Labels, names: pd.Index | None = None, argument: str = "labels") -> pd.Series:
    """Clusters renumbered from 0 in sorted order, with -1 kept for singletons.

    Labels may be any values. If they and `names` both name their genes, they are matched by name.
    """
    series = as_named(labels, names, argument)
    codes, kinds = pd.factorize(series, sort=True)
    if (codes < 0).any():
        gene = quoted(series.index[int(codes.argmin())])
        raise InputError(f"{argument} has no label for gene {gene}. Give a singleton the label -1.")
    real = ~pd.Index(kinds, dtype=object).isin([-1, "-1"])
    renumbered = np.where(real, real.cumsum() - 1, -1)
    return pd.Series(renumbered[codes], index=series.index, name="cluster")


def as_named(labels: Labels, names: pd.Index | None = None, argument: str = "labels") -> pd.Series:
    """The labels as they were given, in the order of `names`."""
    if not isinstance(labels, pd.Series):
        labels = getattr(labels, "labels", labels)
    usable = isinstance(
        labels, pd.Series | pd.Index | pd.Categorical | np.ndarray | Mapping | Sequence
    )
    if not usable or isinstance(labels, str) or getattr(labels, "ndim", 1) != 1 or not len(labels):
        raise InputError(f"{argument} must hold one label a gene; got {type(labels).__name__}.")
    series = pd.Series(labels)
    if series.dtype == object and not all(map(pd.api.types.is_scalar, series)):
        raise InputError(f"{argument} must hold one label a gene, not a list of members a cluster.")
    if names is None or series.index.equals(names):
        return series
    if len(series) != len(names):
        raise InputError(f"{argument} has {len(series):,} labels for {len(names):,} genes.")
    if series.index.is_unique and names.is_unique and names.isin(series.index).all():
        return series.loc[names]
    numbered = pd.RangeIndex(len(names))
    if series.index.equals(numbered) or names.equals(numbered):
        return series.set_axis(names)
    unmatched = names[~names.isin(series.index.drop_duplicates(keep=False)) | names.duplicated()]
    raise InputError(f"{argument} needs exactly one entry for gene {quoted(unmatched[0])}.")


def singletons_apart(labels: Ints) -> Ints:
    """Give each singleton a cluster of its own."""
    alone = labels < 0
    return np.where(alone, labels.max() + alone.cumsum(), labels)


def from_groups(groups: Sequence[Ints], names: pd.Index) -> pd.Series:
    """Number the groups of positions by their first gene. Any other gene is a singleton."""
    labels = np.full(len(names), -1)
    for number, group in enumerate(sorted(groups, key=min)):
        labels[group] = number
    return pd.Series(labels, index=names, name="cluster")
