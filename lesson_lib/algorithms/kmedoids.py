"""k-medoids by PAM: build k medoids greedily, then swap them (the slides on K-medoids)."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.matrices import as_distances
from ..data.tables import Floats, Ints, Table, quoted
from ..errors import InputError, check_choice, check_count
from .medoid_costs import MedoidCosts
from .points import first_least, refuse_too_few
from .steps import Algorithm, Record, Run, Step
from .ties import TIE

MOST_GENES = 15_000
MOST_MEDOIDS = 500


class KMedoids(Record):
    labels: pd.Series
    medoids: pd.Index  # their names; cluster j gathers round medoids[j]
    cost: float  # the sum of distances from each gene to its medoid

    def __repr__(self) -> str:
        sizes = np.bincount(self.labels).tolist()
        return f"k-medoids: clusters of {sizes} round {self.medoids.tolist()}, cost {self.cost:.5g}"


class Start(Step):
    medoids: tuple[int, ...]
    names: pd.Index
    distances: Floats


class Added(Step):
    medoids: tuple[int, ...]
    offers: Floats  # the cost that each gene would have left


class Priced(Step):
    medoids: tuple[int, ...]
    offers: Floats  # the cost after each gene's best swap
    gene: int
    cluster: int


class Swapped(Step):
    medoids: tuple[int, ...]


class Finished(Step):
    medoids: tuple[int, ...]


@Algorithm
def kmedoids(D: Table, k: int, start: Any = None, *, seed: int = 0) -> Run[KMedoids]:
    """Pick the k genes that the rest are closest to. `start` is k genes' names, or "random"."""
    distances, names = as_distances(D, "kmedoids", MOST_GENES)

    #: Start with the medoids given, if any
    medoids = _first_medoids(start, k, names, seed)
    costs = MedoidCosts(distances, k)
    yield Start(tuple(medoids), names, distances)

    #: Until there are k, add the gene that helps most
    while len(medoids) < k:
        offers = costs.after_adding(medoids)
        medoids.append(int(first_least(offers)))
        yield Added(tuple(medoids), offers)

    #: Repeat:
    while True:
        #: Find the best swap of a medoid for another gene
        swaps = costs.after_swapping(medoids)
        offers = swaps.min(axis=0)
        gene = int(first_least(offers))
        cluster = int(first_least(swaps[:, gene]))
        yield Priced(tuple(medoids), offers, gene, cluster)

        #: If it does not lower the cost, stop
        swapped = [*medoids[:cluster], gene, *medoids[cluster + 1 :]]
        if cost(distances, swapped) >= cost(distances, medoids) * (1 - TIE):
            yield Finished(tuple(medoids))
            return _result(distances, medoids, names)

        #: Make the swap
        medoids = swapped
        yield Swapped(tuple(medoids))


def cost(distances: Floats, medoids: list[int]) -> float:
    return float(distances[medoids].min(axis=0).sum())


def nearest_medoid(distances: Floats, medoids: list[int]) -> Ints:
    labels = first_least(distances[medoids])
    labels[medoids] = np.arange(len(medoids))
    return labels


def _result(distances: Floats, medoids: list[int], names: pd.Index) -> KMedoids:
    total = cost(distances, medoids)
    if total == 0:  # only then can two medoids be the same point
        refuse_too_few(len(np.unique(distances[medoids], axis=0)), len(medoids))
    labels = pd.Series(nearest_medoid(distances, medoids), index=names, name="cluster")
    return KMedoids(labels, names[medoids], total)


def _first_medoids(start: Any, k: int, names: pd.Index, seed: int) -> list[int]:
    check_count("k", k, 1, min(len(names), MOST_MEDOIDS))
    check_count("seed", seed, 0)
    if start is None:
        return []
    if isinstance(start, str):
        check_choice("start, unless it is a list of names,", start, ["random"])
        return np.random.default_rng(seed).choice(len(names), k, replace=False).tolist()
    wanted = f"start must list {k} different row names of D, such as {names[:k].tolist()}"
    listed = isinstance(start, list | tuple | range | pd.Index | pd.Series | np.ndarray)
    if not listed or np.asarray(start, dtype=object).shape != (k,):
        raise InputError(f"{wanted}.")
    known = names.tolist()
    for name in start:
        if known.count(name) != 1 or list(start).count(name) > 1:
            raise InputError(f"{wanted}; {quoted(name)} is unknown or repeated.")
    return [known.index(name) for name in start]
