from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import lesson_lib as ll
from lesson_lib.measures.residues import residues
from tests.helpers import noise, tables

H = ll.mean_squared_residue


@given(tables())
def test_h_is_the_error_of_the_best_fit_of_row_and_column_levels(a):
    n, m = a.shape
    design = np.hstack([np.repeat(np.eye(n), m, axis=0), np.tile(np.eye(m), (n, 1))])
    fit = design @ np.linalg.lstsq(design, a.ravel())[0]
    assert H(a) == pytest.approx(np.mean((a.ravel() - fit) ** 2)) == H(a.T)
    assert H(a) <= ll.row_variance(a)


def test_a_perfect_pattern_scores_exactly_0_and_a_large_offset_hides_nothing():
    assert H(noise(50, 1) + noise(1, 9)) == 0
    assert H(noise(50, 9) + 1e9) == pytest.approx(H(noise(50, 9)))
    assert H(noise(50, 9) * 1e-30) / 1e-60 == pytest.approx(H(noise(50, 9)))


@pytest.mark.parametrize("n, m, expected", [(2, 2, 0.25), (3, 6, 0.556)])
def test_erratum_15_small_submatrices_of_noise_score_below_the_variance(n, m, expected):
    scores = ll.random_scores(noise(2000, 200), n, m, draws=50_000)
    assert scores.mean() == pytest.approx(expected, abs=0.006)


def test_erratum_15_any_single_row_or_column_scores_0():
    assert H(noise(1, 8)) == H(noise(8, 1)) == 0


def test_erratum_18_h_forgives_shifts_but_not_scaling():
    assert H([[1, 2, 3], [11, 12, 13]]) == 0
    assert H([[1, 2, 3], [2, 4, 6]]) == pytest.approx(1 / 6)


def test_erratum_19_mix_counts_conditions_and_ignores_how_many_genes_there_are():
    sides = pd.Series(list("aaabbb"))
    for genes in 2, 40:
        found = ll.node_addition(noise(genes, 6) * [0, 0, 0, 0, 1, 1], range(genes), range(4))
        assert ll.mix(sides[found.columns]) == 25
    assert (ll.mix([0, 0]), ll.mix([0, 1])) == (0, 50)


@pytest.mark.parametrize(
    "n, m, published",
    [(3, 6, 0.155), (3, 17, 0.0683), (10, 6, 0.000624)],
)
def test_erratum_27_the_tails_of_table_4_9(n, m, published):
    yeast, draws = ll.datasets.load("tavazoie").table.dropna(), 20_000
    error = np.sqrt(published * (1 - published) / draws)
    assert abs(np.mean(ll.random_scores(yeast, n, m, draws, "first") < 300) - published) < 3 * error
    if m == 6:
        assert np.mean(ll.random_scores(yeast, n, m, draws) < 300) > published + 10 * error


@pytest.mark.parametrize("draws", [2, 12_000])
def test_random_submatrices_are_drawn_evenly_and_without_repeats(draws):
    a = noise(5, 3)
    pairs = [np.ix_(i, j) for i in combinations(range(5), 3) for j in combinations(range(3), 2)]
    possible = [np.mean(residues(a[pair]) ** 2) for pair in pairs]
    hits = np.isclose(ll.random_scores(a, 3, 2, draws)[:, None], possible)
    assert (hits.sum(axis=1) == 1).all()
    assert np.abs(hits.sum(axis=0) - draws / 30).max() < 1 + 4 * np.sqrt(draws / 30)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: H(pd.DataFrame([[1, None], [2, 3]], ["x", "y"])), "gap at row 'x'"),
        (lambda: ll.row_variance([[1, np.inf]]), "infinite"),
        (lambda: ll.random_scores(noise(4, 4), 5, 2), "rows"),
        (lambda: ll.random_scores(noise(4, 4), 2, 2, pick="last"), "pick"),
        (lambda: ll.random_scores(noise(40, 40), 40, 40, draws=10**7), "fewer draws"),
        (lambda: ll.mix([0, 1, 2]), "two sides"),
        (lambda: ll.mix([]), "two sides"),
        (lambda: ll.planted_modules("big"), "swing"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ll.InputError, match=message):
        call()
