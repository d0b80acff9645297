"""The lightest way to cut a graph in two, by the method of Stoer and Wagner (notes 4.1.3)."""

import numpy as np
import pandas as pd

from ..data.matrices import as_similarities
from ..data.tables import Floats, Ints, Table, first_true, quoted
from ..errors import InputError
from .contraction import Contracted, Cut, merge_tightly_tied, merge_well_connected
from .steps import Algorithm, Run, Step

MOST_VERTICES = 2_000
BY_HAND = 12  # a graph this small is stepped without the speed tricks


class Start(Step):
    names: pd.Index
    weights: Floats


class Began(Step):
    group: Ints  # the merged vertex that each original one is in


class Added(Step):
    vertex: int
    tie: float


class Compared(Step):
    cut: Cut
    best: Cut


class Merged(Step):
    group: Ints


class Finished(Step):
    best: Cut


@Algorithm
def min_cut(W: Table) -> Run[Cut]:
    """The lightest cut of a graph with no negative weight. A weight of 0 is a missing edge."""
    weights, names = as_similarities(W, "min_cut", MOST_VERTICES, "weight")
    if len(names) < 2:
        raise InputError("A cut needs at least two vertices; this graph has one.")
    if weights.min() < 0:
        pair = " and ".join(quoted(names[i]) for i in first_true(weights < 0))
        raise InputError(
            f"The weight between {pair} is negative, and the method would miss the lightest cut. "
            "Drop the negative edges first, with np.maximum(W, 0)."
        )
    #: Start from a graph with no negative edge
    yield Start(names, weights)
    #: Search it in phases, each of which merges two vertices
    best = yield from stoer_wagner.run(weights, tricks=len(names) > BY_HAND)
    return Cut(best.weight, pd.Series(best.side, names, name="side"))


def lightest_cut(weights: Floats) -> Cut:
    """`min_cut` for other algorithms: an unchecked array of two rows or more, 0 on its diagonal."""
    return stoer_wagner(np.asarray(weights, dtype=float), tricks=True)


@Algorithm
def stoer_wagner(weights: Floats, tricks: bool) -> Run[Cut]:
    graph, best = Contracted(weights), Cut(np.inf, None)
    if tricks:
        best = merge_well_connected(graph, best)

    #: While more than one vertex is left:
    while len(graph) > 1:
        #: Begin a set with the first vertex
        order, ties, tie = [0], [0.0], graph.weights[0].copy()
        yield Began(graph.group)

        #: Keep adding the vertex most tightly tied to the set
        while len(order) < len(graph):
            tie[order[-1]] = -np.inf
            order.append(int(tie.argmax()))
            ties.append(tie.item(order[-1]))
            tie += graph.weights[order[-1]]
            yield Added(order[-1], ties[-1])

        #: Cut off the last one; keep the cut if it is the lightest
        cut = graph.cut_off(order[-1])
        best = cut if cut.weight < best.weight else best
        yield Compared(cut, best)

        #: Merge the last two vertices
        if tricks:
            merge_tightly_tied(graph, order, ties, best)
            best = merge_well_connected(graph, best)
        else:
            graph.merge(order[-2:])
        yield Merged(graph.group)

    #: Return the lightest cut
    yield Finished(best)
    return best
