"""Judge a clustering with no truth to compare with (lecture notes 4.1.3).

Singletons, labelled -1, are left out. A cluster of one counts like any other.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data.labels import Labels, as_labels, singletons_apart
from ..data.matrices import as_similarities
from ..data.tables import Ints, Table, as_table, is_flat, quoted, refuse_genes
from ..errors import InputError, check_number
from .correlation import check_genes, unit_rows
from .distances import MOST_GENES, similarities


class Homogeneity(NamedTuple):
    average: float
    minimum: float


class Separation(NamedTuple):
    average: float
    maximum: float


class ThresholdScores(NamedTuple):
    homogeneity: float
    separation: float


def homogeneity(table: Table, labels: Labels) -> Homogeneity:
    """The correlation of each gene with its cluster's fingerprint. Higher is better."""
    genes, cluster = _clustered(table, labels)
    values = genes.to_numpy()
    own = np.where(np.isnan(values), np.nan, mean_profiles(genes, cluster).to_numpy()[cluster])
    refuse_genes(
        genes, is_flat(own), "has values only where its cluster's mean is flat", "Drop it."
    )
    r = (unit_rows(values) * unit_rows(own)).sum(axis=1).clip(-1, 1)
    return Homogeneity(float(r.mean()), float(r.min()))


def separation(table: Table, labels: Labels) -> Separation:
    """The correlation of each two fingerprints, weighted by cluster sizes. Lower is better."""
    genes, cluster = _clustered(table, labels)
    sizes = np.bincount(cluster)
    if len(sizes) < 2:
        raise InputError("Separation is undefined: labels has only one cluster.")
    r = similarities(mean_profiles(genes, cluster)).to_numpy()
    different = ~np.eye(len(sizes), dtype=bool)
    average = np.average(r[different], weights=np.outer(sizes, sizes)[different])
    return Separation(float(average), float(r[different].max()))


def threshold_scores(S: Table, labels: Labels, threshold: float) -> ThresholdScores:
    """With only similarities: the shares of mates, and of non-mates, that are above a threshold.

    Here singletons do count, as non-mates of every gene.
    """
    similarity, names = as_similarities(S, "threshold_scores", MOST_GENES)
    cluster = singletons_apart(as_labels(labels, names).to_numpy())
    check_number("threshold", threshold)
    together = cluster[:, None] == cluster
    shares = []
    for kind, pairs in ("mates", np.triu(together, 1)), ("non-mates", np.triu(~together, 1)):
        if not pairs.any():
            raise InputError(
                f"The threshold scores are undefined: labels makes no two genes {kind}."
            )
        shares.append(float((similarity[pairs] > threshold).mean()))
    return ThresholdScores(*shares)


def mean_profiles(genes: pd.DataFrame, cluster: Ints) -> pd.DataFrame:
    """Each cluster's fingerprint, under the name of its first gene."""
    means = genes.groupby(cluster).mean()
    first = np.unique(cluster, return_index=True)[1]
    spans = [
        np.fmax.reduce(v, axis=1) - np.fmin.reduce(v, axis=1)
        for v in (means.to_numpy(), genes.to_numpy()[first])
    ]
    if (cancelled := spans[0] < 1e-12 * spans[1]).any():
        gene = quoted(genes.index[first[cancelled].item(0)])
        raise InputError(
            f"The cluster of gene {gene} has a flat mean, which correlates with nothing."
        )
    return means.set_axis(genes.index[first])


def _clustered(table: Table, labels: Labels) -> tuple[pd.DataFrame, Ints]:
    frame = as_table(table)
    cluster = as_labels(labels, frame.index).to_numpy()
    if cluster.max() < 0:
        raise InputError("Every gene is a singleton, so there is no cluster to measure.")
    genes = frame.loc[cluster >= 0]
    check_genes(genes)
    return genes, cluster[cluster >= 0]
