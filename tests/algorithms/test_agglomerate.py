from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage

import lesson_lib as ll
from lesson_lib.algorithms.linkages import RULES
from tests.helpers import noise, on_a_line, square, tables, tied_distances


@given(tables(), st.sampled_from(list(RULES)))
def test_agrees_with_scipy(table, rule):
    tree = ll.agglomerate(ll.distances(table, "euclidean"), rule)
    np.testing.assert_allclose(tree.linkage, linkage(table, rule), rtol=1e-10)


@pytest.mark.parametrize("rule", RULES)
def test_agrees_with_scipy_on_many_genes(rule):
    table = noise(400, 20)
    tree = ll.agglomerate(ll.distances(table, "euclidean"), rule)
    np.testing.assert_allclose(tree.linkage, linkage(table, rule), rtol=1e-10)


def joins_by_definition(D, summary):
    """In exact arithmetic, from the pairs of genes, with ties to the lowest index."""
    clusters, joins = {i: [i] for i in range(len(D))}, []
    while len(clusters) > 1:
        height, r, s = min(
            (summary([Fraction(D[i, j]) for i in clusters[r] for j in clusters[s]]), r, s)
            for r, s in combinations(sorted(clusters), 2)
        )
        clusters[r] += clusters.pop(s)
        joins.append((float(height), sorted(clusters[r])))
    return joins


@given(
    tied_distances(),
    st.sampled_from(["single", "complete", "average"]),
    st.sampled_from([1, 0.1, 1e-9]),
)
def test_ties_go_to_the_lowest_index_at_any_scale(D, rule, scale):
    summary = {"single": min, "complete": max, "average": lambda v: sum(v) / len(v)}[rule]
    tree, members = ll.agglomerate(D * scale, rule), [[i] for i in range(len(D))]
    for (left, right, height, _), wanted in zip(
        tree.linkage, joins_by_definition(D, summary), strict=True
    ):
        members.append(sorted(members[int(left)] + members[int(right)]))
        assert (height / scale, members[-1]) == (pytest.approx(wanted[0]), wanted[1])


@given(tables(), st.sampled_from([("single", -0.5), ("weighted", 0), ("complete", 0.5)]))
def test_lance_williams_contains_the_named_rules(table, case):
    D, (name, gamma) = ll.distances(table, "manhattan"), case
    general = ll.agglomerate(D, ll.LanceWilliams(gamma=gamma))
    np.testing.assert_allclose(general.linkage, ll.agglomerate(D, name).linkage)


def test_erratum_9_the_neighbour_joining_update_needs_beta():
    assert ll.LanceWilliams(beta=-0.5)(4, 5, 3, 1, 1, 1) == 3
    assert ll.LanceWilliams()(4, 5, 3, 1, 1, 1) == 4.5


def test_erratum_10_eisens_rule_is_not_average_linkage():
    a, b, c = z = ll.standardize([[1, 2, 3, 4], [1, 2, 4, 3], [1, 4, 3, 2]]).to_numpy()
    assert 1 - ll.agglomerate(ll.distances(z)).heights[-1] == pytest.approx(0.3)
    assert ll.similarities([(a + b) / 2, c]).iat[0, 1] == pytest.approx(0.316, abs=5e-4)


def test_erratum_10_centroid_trees_can_invert():
    tree = ll.agglomerate(ll.distances([[0, 0], [2, 0], [1, 1.8]], "euclidean"), "centroid")
    assert tree.linkage[:, 2] == pytest.approx([2, 1.8])
    assert tree.cut(k=2).tolist() == [0, 0, 1]
    assert tree.cut(height=1.9).tolist() == [0, 1, 2]


def test_points_near_a_billion_keep_their_heights():
    tree = ll.agglomerate(on_a_line(0, 1e9, 1e9 + 1, 1e9 + 3), "single")
    assert tree.linkage[:, 2].tolist() == [1, 2, 1e9]


def test_bad_rules_are_named():
    D = square([[0, 1, 2], [1, 0, 2], [2, 2, 0]])
    with pytest.raises(ll.InputError, match="linkage must be one of .*'ward'; got 'mean'"):
        ll.agglomerate(D, "mean")
    with pytest.raises(ll.InputError, match="rule gave a distance of nan"):
        ll.agglomerate(D, lambda d_ir, *_: d_ir * np.nan)
    with pytest.raises(ll.InputError, match="gamma must be a finite number"):
        ll.LanceWilliams(gamma="half")
