from itertools import product

import numpy as np
import pytest

import lesson_lib as ll
from tests.helpers import groups, noise, square


def lightest_side(W):
    sides = [np.array([False, *bits]) for bits in product([False, True], repeat=len(W) - 1)]
    return min(sides[1:], key=lambda side: W[side][:, ~side].sum())


def figure_4_1(W, part):
    """The recursion of the notes, with an exhaustive search for the cut."""
    if len(part) == 1:
        return set()
    G = W[np.ix_(part, part)]
    side = lightest_side(G.clip(0) + 1e-9 * G)  # any cut of weight 0 gives the same kernels
    if G[side][:, ~side].sum() > 0:
        return {frozenset(part.tolist())}
    return figure_4_1(W, part[side]) | figure_4_1(W, part[~side])


def test_the_kernels_are_those_of_the_recursion_in_the_notes():
    for seed in range(80):
        W = np.triu(noise(8, 8, seed) + seed % 3 / 4, 1)
        W += W.T
        labels = ll.basic_click(W).labels
        singletons = frozenset(np.flatnonzero(labels < 0).tolist())
        assert groups(labels) - {singletons} == figure_4_1(W, np.arange(8))


def test_erratum_2_dropping_negative_edges_can_give_a_false_kernel():
    W = square([[0, 3, 3, 1], [3, 0, -5, -0.1], [3, -5, 0, -0.1], [1, -0.1, -0.1, 0]])
    assert ll.basic_click(W).labels.tolist() == [0, 0, 0, 0]
    assert ll.basic_click.steps(W)[1].weight == pytest.approx(0.8)
    side = lightest_side(W.to_numpy())
    assert W.to_numpy()[side][:, ~side].sum() == pytest.approx(-2.1)


@pytest.mark.parametrize("t, low, high", [(6, 1, 1), (2, 0.05, 0.35), (1, 0, 0.02)])
def test_erratum_3_the_printed_algorithm_does_not_give_table_4_8(t, low, high):
    planted, model = (
        ll.simulate.planted_similarities([50] * 6, t),
        ll.MateModel(49 / 299, 5 * t, 5, 0, 5),
    )
    assert model.weight(model.mu_t) == pytest.approx(np.log(49 / 250) + t**2 / 2)
    assert low <= ll.jaccard(planted.labels, ll.basic_click(model.weight(planted.table))) <= high


def test_a_cut_of_exactly_zero_is_no_kernel():
    assert ll.basic_click([[0, 0], [0, 0]]).labels.tolist() == [-1, -1]
    assert ll.basic_click([[5]]).labels.tolist() == [-1]
