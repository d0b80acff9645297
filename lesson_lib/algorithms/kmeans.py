"""k-means by Lloyd's two half-steps, with k-means++ starts (the slides on K-means)."""

import warnings
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data.tables import Floats, Ints, Table
from ..errors import check_count
from .points import Points, first_least
from .starts import draw_starts
from .steps import Algorithm, Record, Replay, Run, Step
from .ties import TIE


class KMeans(Record):
    labels: pd.Series
    centroids: pd.DataFrame
    cost: float  # the sum of squared distances from each gene to its centre
    converged: bool
    iterations: int

    def __repr__(self) -> str:
        sizes = np.bincount(self.labels).tolist()
        ending = "" if self.converged else ", stopped at the iteration limit"
        return f"k-means: clusters of {sizes}, cost {self.cost:.5g}{ending}"


class Start(Step):
    points: Points
    centres: Floats


class Assigned(Step):
    labels: Ints
    centres: Floats


class Moved(Step):
    labels: Ints
    centres: Floats


class Finished(Step):
    labels: Ints
    centres: Floats
    converged: bool


@Algorithm
def kmeans(
    table: Table,
    k: int,
    start: Table | str | None = None,
    *,
    restarts: int = 10,
    seed: int = 0,
    max_iter: int = 300,
) -> Run[KMeans]:
    """Split the genes into k clusters, each gathered round its mean.

    `start` is k centres, or a way to draw them: "k-means++" (the default) or "random". Drawn
    starts are tried `restarts` times; the result and the steps are those of the cheapest run.
    """
    points = Points(table, k)
    check_run(restarts, seed, max_iter)
    if start is None or isinstance(start, str):
        way = "k-means++" if start is None else start
        starts = draw_starts(points, k, way, restarts, seed)
    else:
        starts = [points.as_centres(start, k)]
    best = cheapest_run(points, starts, max_iter)
    yield Replay(lloyd.run(points, best.start, max_iter))
    if not best.converged:
        warn_of_limit("k-means", max_iter)
    labels = pd.Series(best.labels, index=points.names, name="cluster")
    return KMeans(labels, points.as_profiles(best.centres), best.cost, best.converged, best.moves)


@Algorithm
def lloyd(points: Points, centres: Floats, max_iter: int) -> Run[tuple[Ints, Floats, bool, int]]:
    #: Choose k starting centres
    before, moves = None, 0
    yield Start(points, centres)

    #: Repeat:
    while True:
        #: Assign each gene to its nearest centre
        labels = assign(points.squared_distances(centres))
        yield Assigned(labels, centres)

        #: If no gene changed cluster, stop
        converged = before is not None and bool((labels == before).all())
        if converged or moves == max_iter:
            yield Finished(labels, centres, converged)
            return labels, centres, converged, moves

        #: Move each centre to the mean of its genes
        centres = points.means(labels)
        before, moves = labels, moves + 1
        yield Moved(labels, centres)


def assign(squared: Floats) -> Ints:
    """Each gene's nearest centre. A centre that nobody chose takes the worst-served gene."""
    labels = first_least(squared)
    while not (sizes := np.bincount(labels, minlength=len(squared))).all():
        spare = sizes[labels] > 1  # or the gene would leave another cluster empty
        far = np.where(spare, squared[labels, np.arange(len(labels))], -1)
        labels[np.argmax(far >= far.max() * (1 - TIE))] = sizes.argmin()
    return labels


def cost(points: Points, labels: Ints, centres: Floats) -> float:
    return float(points.squared_distances(centres)[labels, np.arange(points.n)].sum())


class Trial(NamedTuple):
    start: Floats
    labels: Ints
    centres: Floats
    converged: bool
    moves: int
    cost: float


def cheapest_run(points: Points, starts: list[Floats], max_iter: int) -> Trial:
    def trial(start: Floats) -> Trial:
        labels, centres, converged, moves = lloyd(points, start, max_iter)
        return Trial(start, labels, centres, converged, moves, cost(points, labels, centres))

    # A later run must be cheaper by more than rounding.
    return reduce(lambda a, b: b if b.cost < a.cost * (1 - TIE) else a, map(trial, starts))


def check_run(restarts: int, seed: int, max_iter: int) -> None:
    check_count("restarts", restarts, 1, 10_000)
    check_count("seed", seed, 0)
    check_count("max_iter", max_iter, 1)


def warn_of_limit(job: str, max_iter: int) -> None:
    message = f"{job} stopped at max_iter={max_iter} before it settled. Raise max_iter."
    warnings.warn(message, RuntimeWarning, stacklevel=5)  # the line that called the algorithm
