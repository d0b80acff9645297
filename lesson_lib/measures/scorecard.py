"""Several clusterings of one table, side by side, as in Tables 4.1 to 4.4 of the lecture notes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..data.labels import Labels, as_labels
from ..data.tables import Table, as_table
from ..errors import InputError
from .agreement import count_pairs
from .homogeneity import homogeneity, separation


def scorecard(
    table: Table, clusterings: Mapping[str, Labels], truth: Labels = None
) -> pd.DataFrame:
    """A row for each clustering. A score that needs more clusters than it has is NaN."""
    if not isinstance(clusterings, Mapping) or not clusterings:
        raise InputError('clusterings must be a dict, as in {"k-means": labels}.')
    frame, rows = as_table(table), []
    known = None if truth is None else as_labels(truth, frame.index, "truth")
    for name, given in clusterings.items():
        labels = as_labels(given, frame.index, f"The clustering {name!r}")
        k, undefined = labels.max() + 1, (np.nan, np.nan)
        row = {"clusters": k, "singletons": (labels < 0).sum()}
        row["H_ave"], row["H_min"] = homogeneity(frame, labels) if k > 0 else undefined
        row["S_ave"], row["S_max"] = separation(frame, labels) if k > 1 else undefined
        if known is not None:
            pairs = count_pairs(known, labels)
            row["Minkowski"], row["Jaccard"] = pairs.minkowski(), pairs.jaccard()
        rows.append(row)
    return pd.DataFrame(rows, index=list(clusterings))
