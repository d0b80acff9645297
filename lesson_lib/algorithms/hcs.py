"""HCS: clusters as highly connected subgraphs (Hartuv and Shamir 2000)."""

import numpy as np
import pandas as pd

from ..data.labels import from_groups
from ..data.matrices import as_similarities
from ..data.tables import Ints, Mask, Table
from ..errors import check_number
from ..progress import progress
from .min_cut import lightest_cut
from .steps import Algorithm, Record, Run, Step

MOST_GENES = 2_000


class Subgraphs(Record):
    labels: pd.Series


class Start(Step):
    names: pd.Index
    edges: Mask
    threshold: float


class CutFound(Step):
    part: Ints
    side: Mask
    size: int


class Kept(Step):
    part: Ints


class Split(Step):
    halves: tuple[Ints, Ints]


class Finished(Step):
    labels: Ints


@Algorithm
def hcs(S: Table, threshold: float) -> Run[Subgraphs]:
    """Split a graph until each part of n genes needs more than n / 2 edges cut to divide it."""
    similarity, names = as_similarities(S, "hcs", MOST_GENES)
    check_number("threshold", threshold)

    #: Join each two genes more similar than the threshold
    edges = (similarity > threshold) & ~np.eye(len(names), dtype=bool)
    waiting, clusters = [np.arange(len(names))] * (len(names) > 1), []
    yield Start(names, edges, threshold)

    with progress("HCS", len(names)) as placed:
        #: While a part of n > 1 genes is waiting:
        while waiting:
            #: Find the cut with the fewest edges
            part = waiting.pop()
            size, side = fewest_edges(edges[part][:, part])
            yield CutFound(part, side, size)

            #: If it has more than n / 2, the part is a cluster
            if size > len(part) / 2:
                clusters.append(part)
                placed.update(len(part))
                yield Kept(part)
            #: Otherwise split the part along it
            else:
                halves = part[side == side[0]], part[side != side[0]]
                waiting += [half for half in reversed(halves) if len(half) > 1]
                placed.update(sum(len(half) == 1 for half in halves))
                yield Split(halves)

    #: Return the clusters; the rest are singletons
    labels = from_groups(clusters, names)
    yield Finished(labels.to_numpy())
    return Subgraphs(labels)


def fewest_edges(edges: Mask) -> tuple[int, Mask]:
    """The minimum cut. A speed trick: it is often just the edges of the least connected gene."""
    degree = edges.sum(axis=1)
    least = int(degree.argmin())
    if degree[least] <= 0 or degree[least] >= len(edges) // 2:  # the second is Chartrand's theorem
        return int(degree[least]), np.arange(len(edges)) == least
    weight, side = lightest_cut(edges.astype(float))
    return round(weight), side
