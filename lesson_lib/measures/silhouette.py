"""How much closer each gene is to its own cluster than to the next (Rousseeuw 1987)."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..algorithms.steps import Algorithm, Run, Step
from ..data.labels import Labels, as_labels, singletons_apart
from ..data.matrices import as_distances
from ..data.tables import Floats, Ints, Table, quoted
from ..errors import InputError
from .distances import MOST_GENES


class Start(Step):
    names: pd.Index
    cluster: Ints
    gene: int
    distances: Floats  # from that gene


class Own(Step):
    a: float


class Others(Step):
    means: Floats  # to each cluster; infinite for the gene's own


class Nearest(Step):
    b: float


class Scored(Step):
    score: float


class Finished(Step):
    scores: Floats


@Algorithm
def silhouette(D: Table, labels: Labels, gene: Hashable | None = None) -> Run[pd.Series]:
    """One value a gene, from -1 to 1. All are found at once; the steps follow `gene`.

    A singleton counts as a cluster of one, and scores 0.
    """
    distances, names = as_distances(D, "silhouette", MOST_GENES)
    cluster = singletons_apart(as_labels(labels, names).to_numpy())
    sizes, everyone = np.bincount(cluster), np.arange(len(names))
    if len(sizes) < 2:
        raise InputError("The silhouette is undefined: labels has only one cluster.")
    if gene is not None and gene not in names:
        raise InputError(f"gene must name a row of D; got {quoted(gene)}.")
    i = 0 if gene is None else names.tolist().index(gene)

    #: Take a gene and its distances to all the others
    yield Start(names, cluster, i, distances[i].copy())

    #: a: its mean distance to its own cluster
    membership = csr_array((np.ones(len(names)), (cluster, everyone)))
    sums = np.asarray(membership @ distances)  # from each cluster to each gene
    a = sums[cluster, everyone] / np.maximum(sizes[cluster] - 1, 1)
    yield Own(a.item(i))

    #: Find its mean distance to each other cluster
    means = sums / sizes[:, None]
    means[cluster, everyone] = np.inf
    yield Others(means[:, i].copy())

    #: b: the least of those means
    b = means.min(axis=0)
    yield Nearest(b.item(i))

    #: Score it (b - a) / max(a, b)
    scores = np.divide(
        b - a, np.maximum(a, b), out=np.zeros_like(a), where=(a != b) & (sizes[cluster] > 1)
    )
    yield Scored(scores.item(i))

    #: Do the same for every gene
    yield Finished(scores)
    return pd.Series(scores, index=names, name="silhouette")
