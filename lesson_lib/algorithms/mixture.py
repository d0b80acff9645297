"""A mixture of Gaussians, fitted by expectation-maximisation (the slides on mixtures and EM)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.tables import Floats, Table
from ..errors import InputError, check_choice, check_number
from .gaussians import Gaussians, expect, maximise
from .kmeans import best_start, check_run, lloyd, plus_plus, warn_of_limit
from .points import Points, first_least
from .steps import Algorithm, Run, Step

MOST_FOR_FULL = 500  # conditions
FLOOR = 1e-8  # the least variance, as a share of a typical gene's


@dataclass(frozen=True, eq=False, repr=False)
class Mixture:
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


@dataclass(frozen=True, eq=False)
class Start(Step):
    model: Gaussians
    points: Points
    covariance: str
    floor: float


@dataclass(frozen=True, eq=False)
class Expected(Step):
    model: Gaussians  # the responsibilities follow from it, so they are not kept
    log_likelihood: float


@dataclass(frozen=True, eq=False)
class Maximised(Step):
    model: Gaussians


@dataclass(frozen=True, eq=False)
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

    `start` is k means; without it the most promising of `restarts` starts is used. EM stops
    when an iteration gains less than `tol` in log-likelihood a gene.
    """
    points = Points(table, k)
    check_run(restarts, seed, max_iter)
    _check_model(points, covariance, tol)
    starts = _starts(points, k, restarts, seed) if start is None else [points.as_centres(start, k)]
    floor = FLOOR * _typical_variance(points, starts[0])
    means = _most_promising(points, starts, covariance, floor)
    end = yield from em.run(points, means, covariance, floor, max_iter, tol)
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
    #: Start from k means, equal weights and one variance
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

        #: M: refit weights, means and variances to the shares
        model = maximise(points, z, model, covariance, floor)
        before, moves = log_likelihood, moves + 1
        yield Maximised(model)


def count_parameters(k: int, m: int, covariance: str) -> int:
    spreads = {"shared": 1, "spherical": k, "full": k * m * (m + 1) // 2}
    return int((k - 1) + k * m + spreads[covariance])


def collapsed(model: Gaussians, floor: float) -> tuple[int, ...]:
    flat = model.variances.min(axis=1) <= np.maximum(floor, 1e-14 * model.variances.max(axis=1))
    return tuple(np.flatnonzero(flat | (model.weights == 0)).tolist())


def _starts(points: Points, k: int, restarts: int, seed: int) -> list[Floats]:
    """The centres that k-means ends on, then bare k-means++ draws, which vary more."""
    random = np.random.default_rng(seed)
    settled = lloyd(points, best_start(points, k, "k-means++", restarts, random, 100), 100)[1]
    return [settled, *(plus_plus(points, k, random) for _ in range(restarts - 1))]


def _most_promising(points: Points, starts: list[Floats], covariance: str, floor: float) -> Floats:
    """Try each start briefly. A collapse inflates the likelihood, so it counts against a start."""
    if len(starts) == 1:
        return starts[0]
    ends = (em(points, means, covariance, floor, 30, 1e-3) for means in starts)
    faults, fits = np.array([(len(collapsed(e.model, floor)), e.log_likelihood) for e in ends]).T
    fits[faults > faults.min()] = -np.inf
    return starts[np.argmax(fits > fits.max() - 1e-4 * points.n)]


def _typical_variance(points: Points, means: Floats) -> float:
    """A median, so that neither the units nor an outlier decide where the floor lies."""
    for squared in points.squared_distances(means).min(axis=0), points.squares:
        if (apart := squared > 1e-24 * points.squares).any():
            return float(np.quantile(squared[apart], 0.5, method="lower")) / points.m
    return 1.0


def _check_model(points: Points, covariance: str, tol: float) -> None:
    check_choice("covariance", covariance, ["shared", "spherical", "full"])
    check_number("tol", tol)
    if tol < 0:
        raise InputError(f"tol must be 0 or more; got {tol!r}.")
    if covariance == "full" and points.m > MOST_FOR_FULL:
        raise InputError(
            f"Full covariances take at most {MOST_FOR_FULL} columns; the table has {points.m:,}. "
            'Pass covariance="spherical", or keep fewer columns.'
        )
