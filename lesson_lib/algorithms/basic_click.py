"""Basic-CLICK, as in Figure 4.1 of the lecture notes."""

import numpy as np
import pandas as pd

from ..data.labels import from_groups
from ..data.matrices import as_similarities
from ..data.tables import Floats, Ints, Mask, Table
from .min_cut import lightest_cut
from .steps import Algorithm, Record, Run, Step

MOST_VERTICES = 2_000


class Kernels(Record):
    labels: pd.Series


class Start(Step):
    names: pd.Index
    weights: Floats


class Singleton(Step):
    part: Ints


class Weighed(Step):
    part: Ints
    side: Mask
    weight: float  # with the negative edges put back


class Kernel(Step):
    part: Ints


class Split(Step):
    halves: tuple[Ints, Ints]


class Finished(Step):
    labels: Ints


@Algorithm
def basic_click(W: Table) -> Run[Kernels]:
    """Split a graph of log-odds along its lightest cuts, into kernels and singletons."""
    weights, names = as_similarities(W, "basic_click", MOST_VERTICES, "weight")
    #: Start with the whole graph as the only part
    yield Start(names, weights)
    #: Break it into kernels and singletons
    kernels = yield from find_kernels.run(weights)
    #: Return the kernels; the rest are singletons
    labels = from_groups(kernels, names)
    yield Finished(labels.to_numpy())
    return Kernels(labels)


@Algorithm
def find_kernels(weights: Floats) -> Run[list[Ints]]:
    # The notes recurse. A stack does the same, and Python allows it to be deeper.
    waiting, kernels = [np.arange(len(weights))], []
    #: While a part G is waiting:
    while waiting:
        part = waiting.pop()
        #: If G is one vertex, it is a singleton
        if len(part) == 1:
            yield Singleton(part)
            continue

        #: Find the lightest cut C without the negative edges
        graph = weights[part][:, part]
        side = lightest_cut(np.maximum(graph, 0)).side
        weight = graph[side][:, ~side].sum()  # the negative edges count again
        yield Weighed(part, side, weight)

        #: If C weighs over 0 with them back, G is a kernel
        if weight > 0:
            kernels.append(part)
            yield Kernel(part)
        #: Otherwise split G along C; both halves wait
        else:
            first, second = part[side == side[0]], part[side != side[0]]
            waiting += [second, first]
            yield Split((first, second))
    return kernels
