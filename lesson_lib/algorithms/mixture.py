"""A mixture of Gaussians, fitted by expectation-maximisation (the slides on mixtures and EM)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pandas as pd

from ..data.tables import Floats, Table
from ..errors import InputError, check_choice, check_number
from .gaussians import Gaussians, expect, least, refit_means, refit_variances
from .kmeans import cheapest_run, check_run, warn_of_limit
from .points import Points, first_least
from .starts import draw_starts
from .steps import Algorithm, Record, Replay, Run, Step, finish

MOST_FOR_FULL = 500  # conditions
FLOOR = 1e-8  # the least variance, as a share of a typical gene's


class Mixture(Record):
    labels: pd.Series  # each gene's likeliest component
    responsibilities: pd.DataFrame
    weights: pd.Series
    means: pd.DataFrame
    covariances: Floats  # k matrices if "full", and otherwise k variances
    log_likelihood: float
    parameters: int
    converged: bool
    iterations: int
    collapsed: tuple[int, ...]  # the components with no weight, or a variance on the floor

    @property
    def bic(self) -> float:
        """The Bayesian information criterion; lower is better."""
        return float(-2 * self.log_likelihood + self.parameters * np.log(len(self.labels)))

    def __repr__(self) -> str:
        return (
            f"Mixture: weights {self.weights.round(2).tolist()}, "
            f"log-likelihood {self.log_likelihood:.1f}"
            + (f", collapsed components {list(self.collapsed)}" if self.collapsed else "")
            + ("" if self.converged else ", stopped at the iteration limit")
        )


class Start(Step):
    model: Gaussians
    points: Points
    covariance: str
    floor: float


class Expected(Step):
    model: Gaussians  # the responsibilities follow from it, so they are not kept
    log_likelihood: float


class NewWeights(Step):
    model: Gaussians


class NewMeans(Step):
    model: Gaussians


class NewVariances(Step):
    model: Gaussians


class Finished(Step):
    model: Gaussians
    z: Floats
    log_likelihood: float
    converged: bool
    iterations: int


@Algorithm
def gaussian_mixture(
    table: Table,
    k: int,
    covariance: str = "full",
    start: Table | None = None,
    *,
    restarts: int = 5,
    seed: int = 0,
    max_iter: int = 1000,
    tol: float = 1e-7,
) -> Run[Mixture]:
    """Fit k Gaussians with one "shared" variance, a "spherical" one each, or "full" covariances.

    `start` is k means; without it the most promising of several starts is used. EM stops
    when an iteration gains less than `tol` in log-likelihood a gene.
    """
    points = Points(table, k)
    check_run(restarts, seed, max_iter)
    _check_model(points, covariance, tol)
    drawn = draw_starts(points, k, "k-means++", restarts, seed) if start is None else []
    means = cheapest_run(points, drawn, 100).centres if drawn else points.as_centres(start, k)
    floor, end = FLOOR * _typical_variance(points, means), None
    if len(drawn) > 1:
        others = _other_starts(points, drawn, covariance, seed)
        means, end = _most_promising(points, means, others, covariance, floor, tol)
    run = em.run(points, means, covariance, floor, max_iter, tol)
    if end and end.converged and end.iterations <= max_iter:
        yield Replay(run)
    else:
        end = yield from run
    if not end.converged:
        warn_of_limit("EM", max_iter)
    return Mixture(
        pd.Series(first_least(1 - end.z), index=points.names, name="cluster"),
        pd.DataFrame(end.z.T, index=points.names),
        pd.Series(end.model.weights, name="weight"),
        points.as_profiles(end.model.means),
        end.model.covariances,
        end.log_likelihood,
        count_parameters(k, points.m, covariance),
        end.converged,
        end.iterations,
        collapsed(end.model, floor),
    )


@Algorithm
def em(
    points: Points, means: Floats, covariance: str, floor: float, max_iter: int, tol: float
) -> Run[Finished]:
    #: Take k means, equal weights and one variance
    k, before, moves = len(means), -np.inf, 0
    variance = max(points.squared_distances(means).min(axis=0).mean() / points.m, floor)
    model = Gaussians(np.full(k, 1 / k), means, np.full((k, 1), variance))
    yield Start(model, points, covariance, floor)

    #: Repeat:
    while True:
        #: E: share each gene among the components
        z, log_likelihood = expect(points, model)
        yield Expected(model, log_likelihood)

        #: If the log-likelihood has stopped rising, stop
        converged = abs(log_likelihood - before) < tol * points.n
        if converged or moves == max_iter:
            yield (end := Finished(model, z, log_likelihood, converged, moves))
            return end

        #: M: set each weight to its share of all genes
        model = replace(model, weights=z.mean(axis=1))
        yield NewWeights(model)

        #: M: set each mean to the weighted mean
        model = refit_means(points, z, model)
        yield NewMeans(model)

        #: M: set each variance to the weighted variance
        model = refit_variances(points, z, model, covariance, floor)
        before, moves = log_likelihood, moves + 1
        yield NewVariances(model)


def count_parameters(k: int, m: int, covariance: str) -> int:
    spreads = {"shared": 1, "spherical": k, "full": k * m * (m + 1) // 2}
    return int((k - 1) + k * m + spreads[covariance])


def collapsed(model: Gaussians, floor: float) -> tuple[int, ...]:
    flat = (model.variances <= least(model.variances, floor)).any(axis=1)
    return tuple(np.flatnonzero(flat | (model.weights == 0)).tolist())


def _other_starts(
    points: Points, drawn: list[Floats], covariance: str, seed: int
) -> Iterator[Floats]:
    """Bare k-means++ draws and, for long clusters, k-means with every direction made as wide."""
    yield from drawn[1:]
    if covariance == "full" and points.x.any():
        directions, widths, _ = np.linalg.svd(points.x - points.x.mean(axis=0), full_matrices=False)
        even = Points(directions[:, widths > 1e-6 * widths[0]], 1)
        starts = draw_starts(even, len(drawn[0]), "k-means++", len(drawn), seed)
        yield points.means(cheapest_run(even, starts, 100).labels)


def _most_promising(
    points: Points,
    first: Floats,
    others: Iterator[Floats],
    covariance: str,
    floor: float,
    tol: float,
) -> tuple[Floats, Finished]:
    """The first start, unless a brief run from another start beats it, and the end of its run."""
    end = em(points, first, covariance, floor, 1000, tol)
    if end.iterations <= 3 and end.z.max(axis=0).min() > 0.99:
        return first, end  # the clusters of k-means leave no gene in doubt
    starts = list(others)
    runs = [em.run(points, means, covariance, floor, 1000, tol) for means in starts]
    trials: list[Finished | Expected] = [
        end,
        *(_pause(run, max(tol, 1e-4) * points.n) for run in runs),
    ]
    # A collapse inflates the likelihood, so it counts against a start.
    scores = [(len(collapsed(e.model, floor)), e.log_likelihood) for e in trials]
    faults, fits = np.transpose(scores)
    fits[faults > faults.min()] = -np.inf
    best = int(np.argmax(fits > fits.max() - 1e-4 * points.n))
    return (starts[best - 1], finish(runs[best - 1])) if best else (first, end)


def _pause(run: Run[Finished], least_gain: float) -> Expected:
    """Where a run stands after 50 iterations, or once it gains little. It can go on from there."""
    e_steps = (step for step in run if isinstance(step, Expected))
    for before, step in islice(pairwise(e_steps), 50):
        if abs(step.log_likelihood - before.log_likelihood) < least_gain:
            break
    return step


def _typical_variance(points: Points, means: Floats) -> float:
    """A median, so that neither the units nor an outlier decide where the floor lies."""
    for squared in points.squared_distances(means).min(axis=0), points.squares:
        if (apart := squared > 1e-22 * (points.squares + points.typical)).any():
            return float(np.quantile(squared[apart], 0.5, method="lower")) / points.m
    return 1.0


def _check_model(points: Points, covariance: str, tol: float) -> None:
    check_choice("covariance", covariance, ["shared", "spherical", "full"])
    check_number("tol", tol)
    if tol < 0:
        raise InputError(f"tol must be 0 or more; got {tol!r}.")
    if covariance == "full" and points.m > MOST_FOR_FULL:
        raise InputError(
            f"Full covariances take at most {MOST_FOR_FULL} columns; the table has {points.m:,}, "
            f"and each would need {8 * points.m**2 / 1e6:,.0f} MB. "
            'Pass covariance="spherical", or keep fewer columns with ll.screen.'
        )
