from itertools import product

import numpy as np
import pytest
from hypothesis import given

import lesson_lib as ll
from lesson_lib.algorithms.contraction import Contracted, merge_tightly_tied
from lesson_lib.algorithms.min_cut import lightest_cut, stoer_wagner
from tests.helpers import square, tied_distances


def every_cut(W):
    sides = (np.array([False, *bits]) for bits in product([False, True], repeat=len(W) - 1))
    return [W[side][:, ~side].sum() for side in sides if side.any()]


def random_graph(seed, n):
    """From sparse to dense, with or without weights, and with up to four loosely joined groups."""
    random = np.random.default_rng(seed)
    group = random.integers(random.integers(1, 5), size=n)
    chance = np.where(group[:, None] == group, random.uniform(0.1, 1), random.uniform(0, 0.1))
    W = np.triu(random.random((n, n)) < chance, 1) * (random.random((n, n)) if seed % 2 else 1.0)
    return W + W.T


def check(cut, W, weight):
    side = np.asarray(cut.side)
    assert 0 < side.sum() < len(W)
    assert cut.weight == pytest.approx(weight) == W[side][:, ~side].sum()


@given(tied_distances())
def test_the_cut_is_that_of_exhaustive_search_despite_ties(W):
    for find in ll.min_cut, lightest_cut:
        check(find(W), W, min(every_cut(W)))


def test_the_cut_is_that_of_exhaustive_search():
    for seed in range(100):
        W = random_graph(seed, 9)
        for find in ll.min_cut, lightest_cut:
            check(find(W), W, min(every_cut(W)))


def test_the_speed_tricks_lose_nothing():
    for seed in range(150):
        W = random_graph(seed, 35)
        before = W.copy()
        check(lightest_cut(W), W, stoer_wagner(W, tricks=False).weight)
        assert (before == W).all()


def test_names_survive_and_the_diagonal_is_ignored():
    cut = ll.min_cut(square([[np.nan, 3, 1], [3, -9, 1], [1, 1, 0]]))
    assert cut.weight == 2 and cut.side.to_dict() == {"A": False, "B": False, "C": True}


@pytest.mark.parametrize(
    "W, message",
    [
        (square([[0, -1], [-1, 0]]), "between 'A' and 'B' is negative.*np.maximum"),
        (square([[0, 1], [2, 0]]), "weight at row 'A', column 'B' is 1. The mirror"),
        (square([[0, np.nan], [np.nan, 0]]), "row 'A', column 'B' is nan.*finite weight"),
        ([[0, 1, 2], [1, 0, 2]], "square.*ll.similarities"),
        ([[0]], "at least two"),
        (np.broadcast_to(0.0, (40_000, 40_000)), "at most 2,000 rows"),
    ],
)
def test_bad_graphs_are_refused(W, message):
    with pytest.raises(ll.InputError, match=message):
        ll.min_cut(W)


def test_a_tie_just_under_the_best_cut_is_not_merged_away():
    path = np.diag([1, 0.999, 1], 1)
    graph = Contracted(path + path.T)
    merge_tightly_tied(graph, [0, 1, 2, 3], [0, 1, 0.999, 1], graph.cut_off(3))
    assert graph.group.tolist() == [0, 0, 1, 1]
