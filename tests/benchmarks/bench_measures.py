from functools import partial

import numpy as np
from sklearn.metrics import pair_confusion_matrix, silhouette_samples

import lesson_lib as ll

from .timing import expression_like, race


def rows():
    for genes, target in (500, None), (3000, 2):
        table = expression_like(genes, 80)
        D, labels = (
            ll.distances(table, "euclidean").to_numpy(),
            ll.kmeans(table, 10).labels.to_numpy(),
        )
        theirs = partial(silhouette_samples, D, labels, metric="precomputed")
        yield race(
            f"Silhouette from distances, {genes:,} genes",
            partial(ll.silhouette, D, labels),
            "scikit-learn",
            theirs,
            target,
        )
    truth, found = np.random.default_rng(0).integers(200, size=(2, 100_000))
    theirs = partial(pair_confusion_matrix, truth, found)
    yield race(
        "Pair counts, 100,000 genes",
        partial(ll.count_pairs, truth, found),
        "scikit-learn",
        theirs,
        2,
    )
