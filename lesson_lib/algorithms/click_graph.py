"""CLICK for similarities that have no fingerprints behind them. This goes beyond the notes.

Their weight charges the prior once for every pair, which drowns a weak signal. Here an edge
weighs its evidence alone, and each cluster pays once, for the number of ways to choose it.
"""

import numpy as np
import pandas as pd

from ..data.matrices import as_similarities
from ..data.tables import Floats, Ints, Table
from .mate_model import MateModel, check_model
from .refinements import (
    Clustering,
    Finished,
    Screened,
    Start,
    by_size,
    gather_kernels,
    log_choose,
    merge,
    settle,
)
from .steps import Algorithm, Run

MOST_GENES = 3_000


@Algorithm
def click_graph(S: Table, model: MateModel) -> Run[Clustering]:
    """Cluster by a similarity matrix whose entries are independent draws from the model."""
    similarities, names = as_similarities(S, "click_graph", MOST_GENES)
    check_model(model)

    #: Weigh every pair by its evidence, without the prior
    weights = model.evidence(similarities)
    np.fill_diagonal(weights, 0)
    yield Start(names, weights, model, with_prior=False)

    #: Find kernels: clean, and run Basic-CLICK
    labels = yield from gather_kernels(weights, cleaning=True, evidence=None)
    #: Settle the genes, merge, and settle again
    labels = yield from settle(weights, labels)
    labels = yield from merge(labels, lambda member: member.T @ weights @ member, threshold=0)
    labels = yield from settle(weights, labels)
    #: Keep the clusters that luck cannot explain
    labels = yield from screen(weights, labels)

    #: Return the clusters, largest first
    labels = by_size(labels)
    yield Finished(labels)
    return Clustering(pd.Series(labels, names, name="cluster"), model)


def screen(weights: Floats, labels: Ints) -> Run[Ints]:
    #: Screen: sum the weights within each cluster
    clusters = [np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])]
    evidence = np.array([weights[np.ix_(genes, genes)].sum() / 2 for genes in clusters])
    among, labels = len(labels), labels.copy()
    #: For each cluster, the heaviest first:
    for i in np.argsort(-evidence, kind="stable"):
        #: Keep it if that beats luck among the genes not yet kept
        genes = clusters[i]
        if evidence[i] <= log_choose(among, len(genes)):
            labels[genes] = -1
        yield Screened(genes, evidence[i], among, labels[genes[0]])
        among -= (labels[genes] >= 0).sum()
    return labels
