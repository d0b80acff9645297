"""Learn CLICK's five parameters, from known mates or by EM (lecture notes 4.1.2)."""

import warnings
from math import nextafter
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data.labels import Labels, as_labels, as_named
from ..data.matrices import as_similarities
from ..data.tables import Floats, Ints, Table, quoted
from ..errors import InputError
from .mate_model import MateModel, log_normal
from .steps import Algorithm, Run, Step
from .tally import Tally, all_pairs, tally

MOST_GENES = 10_000
LEAST_GAIN = 1e-8  # in log-likelihood a pair
MOST_ROUNDS = 10_000
LEAST_SIGMA = 1e-3  # as a share of the range of similarities; at 0 the likelihood is infinite


class Fit(NamedTuple):
    model: MateModel
    log_likelihood: float  # the mean over pairs


class Start(Step):
    pairs: Tally
    genes: int


class Sorted(Step):
    z: Floats  # for each bin of pairs, the probability that they are mates
    known: bool  # or only a guess


class Estimated(Step):
    model: MateModel
    part: str = "all"


class Expected(Step):
    z: Floats
    log_likelihood: float


class Finished(Step):
    gain: float


@Algorithm
def fit_mate_model(S: Table, labels: Labels = None) -> Run[MateModel]:
    """By EM, or from the genes that `labels` puts in a cluster. It may leave others out."""
    similarities, names = as_similarities(S, "fit_mate_model", MOST_GENES)
    if labels is None:
        pairs = unlabelled_pairs(similarities)
        #: Collect the similarity of every pair
        yield Start(pairs, len(names))
        #: Fit two normal curves to them, by EM
        fit = yield from em.run(pairs)
        return fit.model
    return (yield from _from_labels(similarities, _partial_labels(labels, names)))


def _from_labels(similarities: Floats, labels: Ints) -> Run[MateModel]:
    #: Collect the similarity of every pair of known genes
    pairs, z = _labelled_pairs(similarities, labels)
    yield Start(pairs, int((labels >= 0).sum()))
    #: Set z = 1 for mates and z = 0 for non-mates
    yield Sorted(z, known=True)
    #: p is the share of mates
    model = estimate(pairs, z)
    yield Estimated(model, "p")
    #: Take the mean of each kind
    yield Estimated(model, "mu")
    #: Take the standard deviation of each kind
    yield Estimated(model, "sigma")
    return model


@Algorithm
def em(pairs: Tally, guess: float = 0.1, most_p: float = 1) -> Run[Fit]:
    #: Guess: z = 1 for the most similar pairs, else 0
    z, log_likelihood = top_share(pairs, guess), -np.inf
    yield Sorted(z, known=False)

    #: Repeat until the likelihood stops rising:
    for _ in range(MOST_ROUNDS):
        #: M: estimate p, means and sigmas, weighting by z
        model = estimate(pairs, z, most_p)
        yield Estimated(model)

        #: E: set z to each pair's probability of being mates
        mate = np.log(model.p) + log_normal(pairs.values, model.mu_t, model.sigma_t)
        other = np.log(1 - model.p) + log_normal(pairs.values, model.mu_f, model.sigma_f)
        either = np.logaddexp(mate, other)
        z = np.exp(mate - either)
        before, log_likelihood = log_likelihood, pairs.counts @ either / pairs.counts.sum()
        yield Expected(z, log_likelihood)
        if log_likelihood - before < LEAST_GAIN:
            break
    else:
        message = (
            f"EM stopped at its limit of {MOST_ROUNDS:,} rounds, with the fit still improving."
        )
        warnings.warn(message, RuntimeWarning, stacklevel=2)

    #: Return the model
    yield Finished(log_likelihood - before)
    return Fit(model, log_likelihood)


def estimate(pairs: Tally, z: Floats, most_p: float = 1) -> MateModel:
    """Each pair counts as z of a mate and 1 - z of a non-mate."""
    counts = np.array([z, 1 - z]) * pairs.counts  # a row for each kind
    total = counts.sum(axis=1)
    mu = counts @ pairs.values / total
    variance = np.vecdot(counts, (pairs.values - mu[:, None]) ** 2 + pairs.variances) / total
    sigma = np.maximum(np.sqrt(variance), LEAST_SIGMA * np.ptp(pairs.values))
    kinds = zip(mu.tolist(), sigma.tolist(), total.tolist(), strict=True)
    (mu_f, sigma_f, others), (mu_t, sigma_t, mates) = sorted(kinds)  # mates have the higher mean
    p = min(mates / (mates + others), most_p)
    mu_t = max(mu_t, nextafter(mu_f, np.inf))  # symmetric data can make the two equal
    return MateModel(p, mu_t, sigma_t, mu_f, sigma_f)


def top_share(pairs: Tally, share: float) -> Floats:
    """z = 1 for this share of the pairs, the most similar. The least similar always get 0."""
    z = (pairs.counts.cumsum() > (1 - share) * pairs.counts.sum()).astype(float)
    z[0] = 0
    return z


def unlabelled_pairs(similarities: Floats) -> Tally:
    values = all_pairs(similarities)
    if len(values) < 3 or np.ptp(values) <= 1e-12 * np.abs(values).max():
        raise InputError(
            "There is nothing to learn a model from: that takes at least 3 genes, with some pairs "
            "more similar than others. Write the model out, with ll.MateModel(...)."
        )
    return tally(values)


def _partial_labels(labels: Labels, names: pd.Index) -> Ints:
    """-1 for a gene that is a singleton, has a gap for a label, or is not named at all."""
    given = as_named(labels).astype(object)
    if isinstance(labels, pd.Series | dict) and given.index.is_unique:
        strangers = given.index[~given.index.isin(names)]
        if not len(strangers):
            given = given.reindex(names)
        elif len(given) != len(names):
            raise InputError(
                f"labels names gene {quoted(strangers[0])}, which is not in S. Correct or drop it."
            )
    return as_labels(given.where(given.notna(), -1), names).to_numpy()


def _labelled_pairs(similarities: Floats, labels: Ints) -> tuple[Tally, Floats]:
    known = labels >= 0
    values = all_pairs(similarities[known][:, known])
    are_mates = all_pairs(labels[known, None] == labels[known])
    mates, others = values[are_mates], values[~are_mates]
    if min(len(mates), len(others)) < 2:
        raise InputError(
            f"The labels give {len(mates)} pair(s) of mates and {len(others)} of non-mates, and a "
            "spread needs two of each. Label more genes, from at least two clusters."
        )
    if mates.mean() <= others.mean():
        raise InputError(
            f"By these labels mates are no more similar ({mates.mean():.3g}) than non-mates "
            f"({others.mean():.3g}). Check the labels, and that S holds similarities, not "
            "distances."
        )
    low, high = tally(others), tally(mates)
    z = np.repeat([0.0, 1.0], [len(low.values), len(high.values)])
    return Tally(*map(np.concatenate, zip(low, high, strict=True))), z
