"""k-means, k-medoids and mixtures beside scikit-learn and kmedoids, each on one thread."""

import warnings
from functools import partial

import kmedoids
import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import lesson_lib as ll

from .timing import expression_like, race

K, ITERATIONS = 10, 10


def kmeans_jobs(table):
    start = table[:K]
    same = KMeans(K, init=start, n_init=1, tol=0)
    yield "k-means, same start", partial(ll.kmeans, table, K, start), same, 1
    yield (
        "k-means, 10 starts",
        partial(ll.kmeans, table, K),
        KMeans(K, n_init=10, random_state=0),
        1,
    )


def mixture_jobs(table):
    start, m = table[:K], table.shape[1]
    variance = ((table[:, None] - start) ** 2).mean(axis=2).min(axis=1).mean()
    for kind, unit, target in ("spherical", 1, 2), ("full", np.eye(m), 1):
        ours = partial(ll.gaussian_mixture, table, K, kind)
        peer = partial(GaussianMixture, K, covariance_type=kind, random_state=0)
        same = peer(
            weights_init=np.full(K, 1 / K),
            means_init=start,
            precisions_init=np.array([unit / variance] * K),
            max_iter=ITERATIONS,
            tol=0,
        )
        job = f"{kind} mixture, same start, {ITERATIONS} iterations"
        yield job, partial(ours, start, max_iter=ITERATIONS, tol=0), same, target
        yield f"{kind} mixture, 5 starts", ours, peer(n_init=5), target
        yield f"{kind} mixture, our 5 starts against its 1", ours, peer(), None


def rows_for(shape, targets):
    table, size = expression_like(*shape), "{:,} x {}".format(*shape)
    for job, ours, peer, target in *kmeans_jobs(table), *mixture_jobs(table):
        theirs = partial(peer.fit, table)
        yield race(f"{size}, {job}", ours, "scikit-learn", theirs, target if targets else None)
    D = ll.distances(table, "euclidean").to_numpy()
    for init in "build", "random":
        theirs = partial(kmedoids.fastpam1, D, K, init=init, random_state=0)
        ours, peer = partial(ll.kmedoids, D, K), f"`fastpam1`, {init} start"
        yield race(f"{size}, k-medoids", ours, peer, theirs, 2 if targets else None)


def overlapping_rows():
    """Real clusters overlap, so EM tries all its starts, and stops at scikit-learn's tolerance."""
    table = ll.datasets.load("golub").table
    for kind in "spherical", "full":
        ours = partial(ll.gaussian_mixture, table, K, kind, tol=1e-3)
        theirs = partial(
            GaussianMixture(K, covariance_type=kind, n_init=5, random_state=0).fit, table
        )
        yield race(f"`golub`, {kind} mixture, 5 starts", ours, "scikit-learn", theirs, rounds=3)


def rows():
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):  # of the iteration limit
        yield from rows_for((500, 13), targets=False)
        yield from rows_for((3000, 80), targets=True)
        yield from overlapping_rows()
