from fractions import Fraction
from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage

import lesson_lib as ll
from tests.helpers import groups, noise, on_a_line, tables, tied_distances


def splits_by_definition(D):
    """Each split's height and the partition after it, in exact arithmetic."""
    clusters = [list(range(len(D)))]

    def gain(i, rest, splinter):
        away = [
            mean(Fraction(D[i, j]) for j in group if j != i) if group else 0
            for group in (rest, splinter)
        ]
        return away[0] - away[1]

    while len(clusters) < len(D):
        longest, _, rest = min((-D[pair], pair, c) for c in clusters for pair in combinations(c, 2))
        splinter = []
        while len(rest) > 1:
            best = max(rest, key=lambda i: gain(i, rest, splinter))
            if splinter and gain(best, rest, splinter) <= 0:
                break
            rest.remove(best)
            splinter.append(best)
        clusters.append(sorted(splinter))
        yield -longest, set(map(frozenset, clusters))


@given(st.one_of(tied_distances(), tables(most=20).map(lambda t: ll.distances(t).to_numpy())))
def test_follows_the_definition(D):
    tree = ll.divide(D)
    assert is_valid_linkage(tree.linkage) and is_monotonic(tree.linkage)
    for k, (height, partition) in enumerate(splits_by_definition(D), start=2):
        assert (tree.heights[1 - k], groups(tree.cut(k=k))) == (height, partition)


def test_erratum_25_the_split_is_not_the_best_one():
    D = on_a_line(3, 5, 8, 11)
    tree = ll.divide(D)
    assert tree.cut(k=2).tolist() == [0, 0, 1, 1]
    assert tree.linkage[:, 2].tolist() == [2, 3, 8]
    assert D.to_numpy()[:2, 2:].mean() == 5.5
    assert D.to_numpy()[:3, 3].mean() == pytest.approx(5.667, abs=5e-4)


def test_a_far_outlier_leaves_the_rest_of_the_tree_alone():
    table = noise(30, 3)
    plain = ll.divide(ll.distances(table, "euclidean"))
    spoilt = ll.divide(ll.distances(np.vstack([table, [1e17, 0, 0]]), "euclidean"))
    np.testing.assert_allclose(spoilt.linkage[:-1, 2:], plain.linkage[:, 2:])


def test_identical_genes_still_split():
    assert ll.divide(np.zeros((1200, 1200))).cut(k=7).nunique() == 7


def test_rounding_does_not_settle_a_tie_between_diameters():
    table = noise(60, 3).round(1)
    exact, rounded = (
        ll.divide(ll.distances(t, "manhattan")) for t in ((10 * table).round(), table)
    )
    assert (exact.linkage[:, :2] == rounded.linkage[:, :2]).all() and is_monotonic(rounded.linkage)
