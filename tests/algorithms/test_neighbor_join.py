from fractions import Fraction
from io import StringIO
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skbio import DistanceMatrix, TreeNode
from skbio.tree import nj

import lesson_lib as ll
from lesson_lib.algorithms.neighbor_join import Picked, Updated, q_matrix
from tests.helpers import AWKWARD_NAMES, noise, on_a_line, square, tables, tied_distances

LONG_BRANCHES = square([[0, 4, 3, 5], [4, 0, 5, 7], [3, 5, 0, 4], [5, 7, 4, 0]])


def assert_agrees_with_scikit_bio(D):
    matrix = DistanceMatrix(np.asarray(D))
    theirs = nj(matrix, neg_as_zero=False).cophenet(list(matrix.ids)).data
    np.testing.assert_allclose(ll.neighbor_join(D).path_lengths(), theirs, atol=1e-9)


@given(tables(least=3, most=40))
def test_agrees_with_scikit_bio(table):
    assert_agrees_with_scikit_bio(ll.distances(table, "euclidean"))


def test_agrees_with_scikit_bio_on_primates_and_on_many_genes():
    assert_agrees_with_scikit_bio(ll.datasets.load("primates14").table)
    assert_agrees_with_scikit_bio(ll.distances(noise(300, 10)))


@given(tables(most=25))
def test_additive_distances_come_back_exactly(table):
    additive = ll.agglomerate(ll.distances(table)).path_heights().to_numpy()
    twigs = np.abs(table[:, 0]) * 5  # long, uneven leaf branches, which mislead the notes' rule
    additive = additive + np.add.outer(twigs, twigs) * (1 - np.eye(len(table)))
    np.testing.assert_allclose(ll.neighbor_join(additive).path_lengths(), additive, atol=1e-9)


def picks_by_definition(D, rule):
    d = {(i, j): Fraction(D[i, j]) for i in range(len(D)) for j in range(len(D))}
    node = dict(enumerate(range(len(D))))
    while (n := len(node)) > 2:
        R = {i: sum(d[i, j] for j in node) * (rule == "q") for i in node}
        _, r, s = min(((n - 2) * d[i, j] - R[i] - R[j], i, j) for i, j in combinations(node, 2))
        yield node[r], node.pop(s)
        for i in node.keys() - {r}:
            d[i, r] = d[r, i] = (d[i, r] + d[i, s] - d[r, s]) / 2
        node[r] = 2 * len(D) - n


@given(tied_distances(least=3), st.sampled_from([("q", 1), ("q", 0.1), ("nearest", 1)]))
def test_ties_go_to_the_lowest_index(D, case):
    rule, scale = case
    picked = [(s.r, s.s) for s in ll.neighbor_join.steps(D * scale, rule) if isinstance(s, Picked)]
    assert picked == list(picks_by_definition(D, rule))


def test_erratum_8_least_q_finds_the_tree():
    Q = q_matrix(LONG_BRANCHES.to_numpy())
    assert Q[np.triu_indices(4, 1)].tolist() == [-20, -18, -18, -18, -18, -20]
    assert ll.neighbor_join(LONG_BRANCHES).newick() == "((A:1.0,B:3.0):1.0,C:1.0,D:3.0);"


def test_erratum_8_least_d_does_not():
    steps = ll.neighbor_join.steps(LONG_BRANCHES, rule="nearest")
    assert (steps[1].r, steps[1].s) == (0, 2)
    assert [step for step in steps if isinstance(step, Updated)][-1].example.d_it == 3.5
    assert min(branch.length for branch in steps[-1].tree.branches) == -0.5


def test_negative_branches_are_kept():
    tree = ll.neighbor_join(square([[0, 1, 1], [1, 0, 3], [1, 3, 0]]))
    assert tree.newick() == "(A:-0.5,B:1.5,C:1.5);"


def test_one_and_two_leaves():
    assert ll.neighbor_join(square([[0]])).newick() == "A;"
    two = ll.neighbor_join(square([[0, 3], [3, 0]]))
    assert two.newick() == "(A:1.5,B:1.5);"
    assert two.path_lengths().loc["A", "B"] == 3


def test_newick_keeps_names_and_path_lengths():
    tree = ll.neighbor_join(square(ll.distances(noise(8, 5)).to_numpy(), AWKWARD_NAMES))
    read = TreeNode.read(StringIO(tree.newick()), format="newick")
    np.testing.assert_allclose(read.cophenet(AWKWARD_NAMES).data, tree.path_lengths(), atol=1e-12)


def test_a_long_chain_exports_and_draws():
    D = on_a_line(*np.arange(1500.0) ** 1.5)
    tree = ll.neighbor_join(D)
    assert tree.newick().count(",") == 1499
    np.testing.assert_allclose(tree.path_lengths(), D, atol=1e-6)
    assert ll.views.unrooted(tree).png.startswith(b"\x89PNG")


def test_an_unknown_rule_is_named():
    with pytest.raises(ll.InputError, match="rule must be one of 'q', 'nearest'"):
        ll.neighbor_join(LONG_BRANCHES, "Q")
