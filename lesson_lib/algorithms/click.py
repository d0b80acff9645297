"""CLICK on a table of fingerprints: Basic-CLICK with its refinements (lecture notes 4.1.3)."""

from functools import partial
from math import log, sqrt
from typing import Any

import numpy as np
import pandas as pd

from ..data.tables import Floats, Ints, Mask, Table, as_table
from ..errors import InputError, check_count, check_number, check_size
from ..measures.blocks import HEIGHT
from ..measures.correlation import fingerprints
from .basic_click import MOST_VERTICES
from .fit_mate_model import em, estimate, top_share, unlabelled_pairs
from .mate_model import MateModel, check_model
from .refinements import Clustering, Finished, Start, by_size, gather_kernels, merge, settle
from .steps import Algorithm, Run, Step

MOST_GENES = 25_000
SAMPLE = 2_000  # genes; their two million pairs are plenty for five parameters
SWITCHES = ("cleaning", "screening", "settling", "adoption", "merging")
GUESSES = (0.1, 0.4)  # at the share of mates; from one alone, EM can end on a poor peak
MOST_P = 1 / 3
CLEAR_GAIN = 0.02  # in log-likelihood a pair


class Adopted(Step):
    gene: int
    similarities: Floats  # to each of the clusters
    clusters: Ints
    threshold: float


@Algorithm
def click(
    table: Table,
    model: MateModel | None = None,
    *,
    cleaning: bool = True,
    screening: bool = True,
    settling: bool = True,
    adoption: bool = True,
    merging: bool = True,
    threshold: float | None = None,
    seed: int = 0,
) -> Run[Clustering]:
    """Cluster the rows by Pearson correlation. Adoption and merging must beat `threshold`."""
    frame = as_table(table)
    switches = cleaning, screening, settling, adoption, merging
    _check_options(len(frame), model, threshold, seed, switches)
    prints = fingerprints(frame)

    #: Learn the model, and weigh every pair of genes
    model = model or learn_model(prints, seed)
    threshold = model.crossing(prior=False) if threshold is None else threshold
    weights = weigh_pairs(prints, model)
    yield Start(frame.index, weights, model, with_prior=True)

    #: Find kernels: clean, run Basic-CLICK, screen
    evidence = partial(coherence, prints) if screening else None
    labels = yield from gather_kernels(weights, cleaning, evidence)
    #: Let each gene settle in the kernel that suits it
    if settling:
        labels = yield from settle(weights, labels)
    #: Let the kernels adopt singletons
    if adoption:
        labels = yield from adopt(prints, labels, threshold)
    #: Merge similar clusters
    if merging:
        labels = yield from merge(labels, partial(_summed_similarities, prints), threshold)

    #: Return the clusters, largest first
    labels = by_size(labels)
    yield Finished(labels)
    return Clustering(pd.Series(labels, frame.index, name="cluster"), model)


def adopt(prints: Floats, labels: Ints, threshold: float) -> Run[Ints]:
    clusters, singletons = np.unique(labels[labels >= 0]), np.flatnonzero(labels < 0)
    if not len(clusters):
        return labels
    #: Adopt: compare singletons with mean fingerprints
    means = np.array([prints[labels == cluster].mean(axis=0) for cluster in clusters])
    similarity, labels = prints[singletons] @ means.T, labels.copy()
    #: For each singleton, the most similar first:
    for i in np.argsort(-similarity.max(axis=1), kind="stable"):
        #: If it is above the threshold, it joins; else stop
        yield Adopted(singletons[i], similarity[i], clusters, threshold)
        if similarity[i].max() <= threshold:
            break
        labels[singletons[i]] = clusters[similarity[i].argmax()]
    return labels


def learn_model(prints: Floats, seed: int) -> MateModel:
    """EM, leaning towards few mates: where the two curves overlap, the data barely fix p."""
    if len(prints) > SAMPLE:
        prints = np.random.default_rng(seed).choice(prints, SAMPLE, replace=False)
    pairs = unlabelled_pairs(prints @ prints.T)
    fit = max((em(pairs, guess) for guess in GUESSES), key=lambda fit: fit.log_likelihood)
    if fit.model.p > MOST_P:
        held = em(pairs, most_p=MOST_P)
        fit = fit if fit.log_likelihood > held.log_likelihood + CLEAR_GAIN else held
    if fit.model.mu_f > fit.model.sigma_f and has_one_profile(prints):
        # EM has halved a single hump. All are mates, and non-mates would be unrelated genes.
        mu = np.average(pairs.values, weights=pairs.counts)
        variance = np.average((pairs.values - mu) ** 2 + pairs.variances, weights=pairs.counts)
        return MateModel(0.5, float(mu), sqrt(variance), 0, 1 / sqrt(prints.shape[1] - 1))
    if pairs.values[0] < fit.model.crossing() < pairs.values[-1]:
        return fit.model
    # Every weight has the same sign: EM found a peak and its tails, not two kinds of pair.
    return estimate(pairs, top_share(pairs, MOST_P))


def has_one_profile(prints: Floats) -> bool:
    """Whether all that is left, once the mean profile is taken out, could be noise.

    Take n rows of noise in d dimensions, with variance 1 a cell. Their spectral norm is seldom over
    √n + √d + 1, which a large cluster would raise. Their longest is seldom over √d + √(2 ln n).
    """
    n, d, mean = len(prints), prints.shape[1] - 2, prints.mean(axis=0)
    by_luck = sqrt(n) + sqrt(d) + 1
    if by_luck > sqrt(n * d / 2):
        return False  # the table is so small that three tight clusters would pass for noise
    rest = prints - np.outer(prints @ mean, mean / (mean @ mean))
    rest /= sqrt((rest**2).sum() / (n * d))
    longest = np.linalg.norm(rest, axis=1).max()
    return bool(longest < sqrt(d) + sqrt(2 * log(n)) and np.linalg.norm(rest, 2) < by_luck)


def weigh_pairs(prints: Floats, model: MateModel) -> np.ndarray:
    """In single precision, which halves the memory, and one band of the upper half at a time."""
    weights = np.empty((len(prints), len(prints)), np.float32)
    for start in range(0, len(prints), HEIGHT):
        rows = slice(start, start + HEIGHT)
        band = model.weight(prints[rows] @ prints[start:].T).clip(-1e30, 1e30)
        weights[rows, start:], weights[start:, rows] = band, band.T
    np.fill_diagonal(weights, 0)
    return weights


def coherence(prints: Floats, genes: Ints) -> float:
    """The log-likelihood ratio of "every pair of these genes has correlation r" to "r = 0"."""
    k, total = len(genes), prints[genes].sum(axis=0)
    r = np.clip((total @ total - k) / (k * (k - 1)), 0, 1 - 1e-12)  # their mean correlation
    return float(-(prints.shape[1] - 2) / 2 * ((k - 1) * np.log(1 - r) + np.log(1 + (k - 1) * r)))


def _summed_similarities(prints: Floats, membership: Mask) -> Floats:
    totals = membership.T @ prints
    return totals @ totals.T


def _check_options(genes: int, model: Any, threshold: Any, seed: Any, switches: tuple) -> None:
    check_size("click", genes, MOST_GENES)
    for name, on in zip(SWITCHES, switches, strict=True):
        if not isinstance(on, bool | np.bool_):
            raise InputError(f"{name} must be True or False; got {on!r}.")
    if not switches[0] and genes > MOST_VERTICES:
        raise InputError(
            f"Without cleaning, click takes at most {MOST_VERTICES:,} rows; got {genes:,}. "
            "Leave cleaning on."
        )
    if model is not None:
        check_model(model)
    if threshold is not None:
        check_number("threshold", threshold)
    check_count("seed", seed, 0)
