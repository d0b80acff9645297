"""The stages that `click` and `click_graph` share.

Each takes labels and returns new ones. A cluster keeps its number until the run is finished.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import gammaln, softmax

from ..data.tables import Floats, Ints, Mask
from .basic_click import MOST_VERTICES, find_kernels
from .mate_model import MateModel
from .steps import Record, Run, Step

SETTLING_ROUNDS = 50


class Clustering(Record):
    labels: pd.Series
    model: MateModel


class Start(Step):
    names: pd.Index
    weights: np.ndarray
    model: MateModel
    with_prior: bool  # or the weights are the evidence alone


class Cleaned(Step):
    gene: int
    degree: float


class Cored(Step):
    core: Ints
    kernels: list[Ints]


class Screened(Step):
    genes: Ints
    evidence: float
    among: int
    label: int  # -1 if the genes fail


class Settled(Step):
    labels: Ints


class Merged(Step):
    kept: int
    gone: int
    means: pd.DataFrame  # between all clusters, beforehand
    threshold: float


class Finished(Step):
    labels: Ints


def log_choose(n: int, k: int) -> float:
    """The best of C(n, k) groups can gather about this much evidence by luck."""
    return float(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def gather_kernels(
    weights: np.ndarray, cleaning: bool, evidence: Callable[[Ints], float] | None
) -> Run[Ints]:
    labels, count = np.full(len(weights), -1), 0
    #: Until a round finds no kernel:
    while (free := labels < 0).sum() > 1:
        #: Clean: set aside the gene of least degree, while ≤ 0
        degree = np.where(free, weights @ free.astype(weights.dtype), np.inf).astype(float)
        for left in range(free.sum() if cleaning else 0, 1, -1):
            gene = int(degree.argmin())
            if degree[gene] > 0 and left <= MOST_VERTICES:
                break
            yield Cleaned(gene, degree.item(gene))
            degree -= weights[gene]
            degree[gene] = np.inf

        #: Run Basic-CLICK on the genes that are left
        core, before = np.flatnonzero(degree < np.inf), count
        kernels = [core[k] for k in find_kernels(weights[np.ix_(core, core)].astype(float))]
        yield Cored(core, kernels)

        #: Screen: keep each kernel that luck cannot explain
        for kernel in kernels:
            support = evidence(kernel) if evidence else np.inf
            if support > log_choose(len(labels), len(kernel)):
                labels[kernel], count = count, count + 1
            yield Screened(kernel, support, len(labels), labels[kernel[0]])
        if count == before:
            break
    return labels


def settle(weights: np.ndarray, labels: Ints) -> Run[Ints]:
    clusters = np.unique(labels[labels >= 0])
    if not len(clusters):
        return labels
    membership = (labels[:, None] == clusters).astype(weights.dtype)
    #: Settle: repeat, until little changes:
    for _ in range(SETTLING_ROUNDS):
        #: Sum each gene's weights to each cluster
        pull = np.column_stack([np.zeros(len(labels), weights.dtype), weights @ membership])
        #: Shift it towards the heaviest, or to none if all ≤ 0
        shift = softmax(pull, axis=1)[:, 1:] - membership
        membership += shift / 2  # a whole step can make two genes swap places for ever
        if np.abs(shift).max() < 0.02:
            break
    #: Put each gene where it is pulled hardest
    labels = np.append(-1, clusters)[pull.argmax(axis=1)]
    yield Settled(labels)
    return labels


def merge(labels: Ints, between: Callable[[Mask], Floats], threshold: float) -> Run[Ints]:
    """`between` turns a gene-by-cluster membership into the sums over each two clusters' pairs."""
    clusters, size = np.unique(labels[labels >= 0], return_counts=True)
    sums = between(labels[:, None] == clusters)
    #: Merge: while there are two clusters or more:
    while len(clusters) > 1:
        #: Find the two whose genes are most alike on average
        means = sums / np.outer(size, size)
        np.fill_diagonal(means, -np.inf)
        i, j = sorted(divmod(int(means.argmax()), len(means)))

        #: If that is above the threshold, merge them; else stop
        yield Merged(clusters[i], clusters[j], pd.DataFrame(means, clusters, clusters), threshold)
        if means[i, j] <= threshold:
            break
        labels = np.where(labels == clusters[j], clusters[i], labels)
        sums[i] += sums[j]
        sums[:, i] += sums[:, j]
        size[i] += size[j]
        stays = clusters != clusters[j]
        clusters, size, sums = clusters[stays], size[stays], sums[stays][:, stays]
    return labels


def by_size(labels: Ints) -> Ints:
    """Number the clusters from the largest. A cluster of one is a singleton."""
    clusters, first, place, size = np.unique(labels, True, True, True)
    size[clusters < 0] = 0
    rank = np.lexsort((first, -size)).argsort()
    return np.where(size > 1, rank, -1)[place]
