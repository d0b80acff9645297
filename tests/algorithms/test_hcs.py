from itertools import combinations

import numpy as np
import pytest
from hypothesis import given

import lesson_lib as ll
from lesson_lib.algorithms.hcs import CutFound
from tests.helpers import groups, square, tied_distances


def graph(n, *edges):
    S = np.zeros((n, n))
    for i, j in edges:
        S[i, j] = S[j, i] = 1
    return S


def fewest_by_search(edges):
    n = len(edges)
    sides = (
        np.isin(range(n), side) for size in range(1, n) for side in combinations(range(n), size)
    )
    return min(edges[side][:, ~side].sum() for side in sides)


@given(tied_distances(most=8))
def test_every_cut_is_a_minimum_and_only_highly_connected_parts_are_kept(S):
    edges, steps = S > 1.5, ll.hcs.steps(S, 1.5)
    passed = set()
    for step in steps:
        if isinstance(step, CutFound):
            part = edges[np.ix_(step.part, step.part)]
            assert step.size == part[step.side][:, ~step.side].sum() == fewest_by_search(part)
            if 2 * step.size > len(part):
                passed.add(frozenset(step.part.tolist()))
    labels = steps[-1].labels
    assert passed == {group for group in groups(labels) if labels[min(group)] >= 0}


def test_a_triangle_is_a_cluster_but_an_edge_or_a_square_is_not():
    assert ll.hcs(graph(3, (0, 1), (1, 2), (0, 2)), 0.5).labels.tolist() == [0, 0, 0]
    assert ll.hcs(graph(2, (0, 1)), 0.5).labels.tolist() == [-1, -1]
    assert ll.hcs(graph(4, (0, 1), (1, 2), (2, 3), (3, 0)), 0.5).labels.tolist() == [-1] * 4
    assert ll.hcs([[1]], 0.5).labels.tolist() == [-1]


def test_an_edge_needs_a_similarity_above_the_threshold_and_no_gene_is_its_own_neighbour():
    S = square(np.full((3, 3), -0.5))
    assert ll.hcs(S, -0.5).labels.to_dict() == dict.fromkeys("ABC", -1)
    assert ll.hcs(S, -0.6).labels.to_dict() == dict.fromkeys("ABC", 0)


def test_clear_clusters_are_recovered():
    data = ll.simulate.planted_similarities([30, 20, 10], t=5)
    assert ll.jaccard(data.labels, ll.hcs(data.table, 12.5)) == 1


def test_a_bad_threshold_is_named():
    with pytest.raises(ll.InputError, match="threshold must be a finite number"):
        ll.hcs(graph(2), None)


def test_two_triangles_are_cut_at_their_bridge_and_not_round_a_corner():
    S = graph(6, (0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5))
    assert ll.hcs(S, 0.5).labels.tolist() == [0, 0, 0, 1, 1, 1]
