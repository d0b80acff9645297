"""Every algorithm at three sizes, from table to result, beside what a Python user would call.

Both sides run on one thread and make their own distances. One job an algorithm is `counted` towards
the geometric mean. A job whose result is worse than its peer's says so in its row.
"""

import warnings
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import kmedoids
import numpy as np
import pandas as pd
from biclustlib.algorithms import ChengChurchAlgorithm
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.stats import rankdata
from skbio import DistanceMatrix
from skbio.tree import nj
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances, pair_confusion_matrix, silhouette_samples
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import lesson_lib as ll

from .timing import Row, overlapping, take_turns

SHAPES = (500, 13), (3000, 17), (3000, 80)
SEED, K = 31_415, 10  # tune on other seeds, so that this one stays a fair test
ROUNDS, SECONDS = 9, 2.5  # a job stops at whichever comes first
TARGET, LEAST = 2, 2 / 3  # at the last shape: for the mean, and for each counted job


class Job(NamedTuple):
    name: str
    ours: Callable
    peer: str = ""
    theirs: Callable | None = None
    as_good: Callable | None = None  # of our result and theirs
    counted: bool = False


def same(ours, theirs):
    return np.allclose(ours, theirs, rtol=1e-6, atol=1e-6)


def distance_jobs(table):
    gappy = pd.DataFrame(table).mask(np.random.default_rng(0).random(table.shape) < 0.02)
    yield Job(
        "Pearson",
        lambda: ll.similarities(table),
        "NumPy",
        lambda: np.corrcoef(table),
        same,
        counted=True,
    )
    yield Job(
        "Pearson with gaps", lambda: ll.similarities(gappy), "pandas", lambda: gappy.T.corr(), same
    )
    yield Job(
        "Spearman",
        lambda: ll.similarities(table, "spearman"),
        "SciPy and NumPy",
        lambda: np.corrcoef(rankdata(table, axis=1)),
        same,
    )
    yield Job(
        "Euclidean distance",
        lambda: ll.distances(table, "euclidean"),
        "scikit-learn",
        lambda: euclidean_distances(table),
        same,
        counted=True,
    )


def tree_jobs(table):
    def tree(rule, metric):
        return ll.agglomerate(ll.distances(table, metric), rule)

    def their_nj():
        D = euclidean_distances(table)
        return nj(DistanceMatrix(D, validate=False), neg_as_zero=False, inplace=True)

    pairs = [(rule, "pearson") for rule in ("average", "single", "complete")]
    for rule, metric in pairs + [(rule, "euclidean") for rule in ("average", "single", "ward")]:
        yield Job(
            f"{rule} linkage, {metric.capitalize()}",
            partial(tree, rule, metric),
            "SciPy",
            partial(linkage, table, rule, metric.replace("pearson", "correlation")),
            lambda ours, theirs: same(cophenet(ours.linkage), cophenet(theirs)),
            counted=(rule, metric) == pairs[0],
        )
    yield Job(
        "neighbour joining",
        lambda: ll.neighbor_join(ll.distances(table, "euclidean")),
        "scikit-bio",
        their_nj,
        lambda ours, theirs: same(sum(b.length for b in ours.branches), theirs.total_length()),
        counted=True,
    )


def centre_jobs(table):
    """Each side ends at a local optimum, so as good means within 1% of a cost, or within 0.05 a
    gene of a log-likelihood."""

    def as_likely(ours, theirs):
        # A full covariance on no more genes than conditions has collapsed, which inflates the fit.
        few = theirs.weights_.min() * len(table) < table.shape[1] + 0.5
        collapsed = few and theirs.covariance_type == "full"
        return collapsed or ours.log_likelihood / len(table) > theirs.score(table) - 0.05

    for work, options in ("10 starts each", {"n_init": 10}), ("defaults: 10 starts to 1", {}):
        yield Job(
            f"k-means, {work}",
            partial(ll.kmeans, table, K),
            "scikit-learn",
            partial(KMeans(K, random_state=0, **options).fit, table),
            lambda ours, theirs: ours.cost < 1.01 * theirs.inertia_,
            counted=bool(options),
        )
    yield Job(
        "k-medoids",
        lambda: ll.kmedoids(ll.distances(table, "euclidean"), K),
        "`fasterpam`",
        lambda: kmedoids.fasterpam(euclidean_distances(table), K, random_state=0, n_cpu=1),
        lambda ours, theirs: ours.cost < 1.01 * theirs.loss,
        counted=True,
    )
    for kind in "spherical", "full":
        for work, mine, its in (
            ("5 starts each, tol 1e-3", {"tol": 1e-3}, {"n_init": 5}),
            ("defaults: 5 starts to 1, tol 1e-7 to 1e-3", {}, {}),
        ):
            peer = GaussianMixture(K, covariance_type=kind, random_state=0, **its)
            yield Job(
                f"{kind} mixture, {work}",
                partial(ll.gaussian_mixture, table, K, kind, **mine),
                "scikit-learn",
                partial(peer.fit, table),
                as_likely,
                counted=bool(mine),
            )


def other_jobs(table, truth):
    delta, found = ll.mean_squared_residue(table) / 3, ll.kmeans(table, K).labels.to_numpy()

    def covered(places):
        """The cells in biclusters that meet delta. biclustlib does not say which rows it inverts,
        so on both sides those that run against the main trend are inverted."""
        cells = np.zeros(table.shape, bool)
        for place in places:
            block = table[place] - table[place].mean(axis=1, keepdims=True)
            signs = np.sign(np.linalg.svd(block, full_matrices=False)[0][:, :1])
            cells[place] |= min(map(ll.mean_squared_residue, [block, signs * block])) < 1.01 * delta
        return cells.sum()

    def covers_as_much(ours, theirs):
        mine = covered(np.ix_(one.rows, one.columns) for one in ours)
        return mine >= 0.9 * covered(np.ix_(one.rows, one.cols) for one in theirs.biclusters)

    yield Job(
        "Cheng-Church, 10 biclusters",
        lambda: ll.cheng_church(table, delta, 10),
        "biclustlib",
        lambda: ChengChurchAlgorithm(10, delta).run(table),
        covers_as_much,
        counted=True,
    )
    yield Job(
        "silhouette",
        lambda: ll.silhouette(ll.distances(table, "euclidean"), found),
        "scikit-learn",
        lambda: silhouette_samples(table, found),
        same,
        counted=True,
    )
    yield Job(
        "pair counts",
        lambda: ll.count_pairs(truth, found),
        "scikit-learn",
        lambda: pair_confusion_matrix(truth, found),
        lambda ours, theirs: same(ours, theirs[[1, 1, 0], [1, 0, 1]] / 2),
        counted=True,
    )


def jobs_with_no_peer(table, truth):
    model = ll.click(table).model
    S, two_means = partial(ll.similarities, table), partial(ll.kmeans, k=2)
    yield Job("DIANA", lambda: ll.divide(ll.distances(table)))
    yield Job("mate model by EM", lambda: ll.fit_mate_model(S()))
    yield Job("CLICK", lambda: ll.click(table))
    yield Job("`click_graph`", lambda: ll.click_graph(S(), model))
    if len(table) <= 2000:
        yield Job("minimum cut", lambda: ll.min_cut(np.maximum(model.weight(S()), 0)))
        yield Job("Basic-CLICK", lambda: ll.basic_click(model.weight(S())))
        yield Job("HCS", lambda: ll.hcs(S(), model.crossing()))
    yield Job("SOM", lambda: ll.som(table, (2, 5)))
    yield Job("homogeneity and separation", lambda: ll.scorecard(table, {"truth": truth}))
    yield Job("WADP of 2-means, 20 repeats", lambda: ll.wadp(table, two_means))


def all_jobs(table, truth):
    yield from distance_jobs(table)
    yield from tree_jobs(table)
    yield from centre_jobs(table)
    yield from other_jobs(table, truth)
    yield from jobs_with_no_peer(table, truth)


def rows_at(shape):
    size, ratios, judged = "{:,} x {}".format(*shape), {}, shape == SHAPES[-1]
    for job in all_jobs(*overlapping(*shape, SEED)):
        name = f"{size}: {job.name}{' *' * job.counted}"
        times, results = take_turns(list(filter(None, [job.ours, job.theirs])), ROUNDS, SECONDS)
        if not job.theirs:
            yield f"| {name} | {times[0]:,.0f} ms | | | | |"
            continue
        name += "" if job.as_good(*results) else " (WORSE RESULT)"
        yield Row(name, times[0], job.peer, times[1], LEAST if judged and job.counted else None)
        if job.counted:
            ratios[job.name] = times[1] / times[0]
    mean, slowest = geometric_mean(ratios.values()), min(ratios, key=ratios.get)
    verdict = f"{TARGET}: {'met' if mean >= TARGET else 'MISSED'}" if judged else ""
    yield f"| {size}: geometric mean of the {len(ratios)} marked * | | | | {mean:.2f} | {verdict} |"
    yield f"| {size}: the slowest of them, {slowest} | | | | {ratios[slowest]:.2f} | |"


def rows():
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):  # of iteration limits
        for shape in SHAPES:
            yield from rows_at(shape)
