from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, fcluster, leaves_list
from scipy.spatial.distance import squareform
from skbio import TreeNode

import lesson_lib as ll
from lesson_lib.algorithms.linkages import RULES
from tests.helpers import AWKWARD_NAMES, groups, noise, on_a_line, square, tables, tied_distances


@given(tied_distances(least=1), st.sampled_from(list(RULES)))
def test_a_cut_at_k_gives_k_nested_groups_despite_ties(D, rule):
    tree, before = ll.agglomerate(D, rule), {frozenset(range(len(D)))}
    for k in range(1, len(D) + 1):
        labels = tree.cut(k=k)
        assert labels.unique().tolist() == list(range(k))
        assert all(any(group <= larger for larger in before) for group in groups(labels))
        before = groups(labels)


@given(tables(), st.sampled_from(list(RULES)), st.floats(0, 5))
def test_cuts_by_height_orders_and_path_heights_agree_with_scipy(table, rule, height):
    tree = ll.agglomerate(ll.distances(table, "euclidean"), rule)
    assert groups(tree.cut(height=height)) == groups(fcluster(tree.linkage, height, "distance"))
    assert tree.leaves == leaves_list(tree.linkage).tolist()
    np.testing.assert_allclose(tree.path_heights(), squareform(cophenet(tree.linkage)))


def test_a_join_at_the_height_of_the_cut_is_kept_despite_rounding():
    assert ll.agglomerate(on_a_line(0.1, 0.4, 2)).cut(height=0.3).tolist() == [0, 0, 1]


def test_a_chain_of_5000_orders_cuts_draws_and_exports():
    tree = ll.agglomerate(on_a_line(*np.arange(5000.0) ** 2), "single")
    assert tree.ordered_by(np.arange(5000)).leaves == list(range(5000))
    assert tree.cut(k=3).value_counts().tolist() == [4998, 1, 1]
    assert tree.newick().count("(") == 4999
    assert "groups of 4998, 1, 1" in ll.views.dendrogram(tree, k=3).alt


@pytest.mark.parametrize("build", [ll.agglomerate, ll.divide])
def test_names_survive_into_labels_and_newick(build):
    tree = build(square(ll.distances(noise(8, 5)).to_numpy(), AWKWARD_NAMES))
    assert tree.cut(k=2).index.tolist() == AWKWARD_NAMES
    read = TreeNode.read(StringIO(tree.newick()), format="newick")
    assert [tip.name for tip in read.tips()] == tree.leaves
    np.testing.assert_allclose(read.cophenet(AWKWARD_NAMES).data, 2 * tree.path_heights())


def test_ordering_goes_by_mean_weight_and_by_name_and_keeps_the_clusters():
    tree = ll.agglomerate(square(on_a_line(0, 1, 3, 10).to_numpy()))
    ordered = tree.ordered_by(pd.Series({"D": 4, "C": 1, "B": 2, "A": 6}))  # ABC has mean 3, sum 9
    assert ordered.leaves == ["C", "B", "A", "D"]
    assert ordered.path_heights().equals(tree.path_heights())
    with pytest.raises(ll.InputError, match="one value for 'D'"):
        tree.ordered_by(pd.Series({"C": 1, "B": 2, "A": 6}))


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({}, "either k or height"),
        ({"k": 2, "height": 1}, "either k or height"),
        ({"k": 0}, "from 1 to 3"),
        ({"k": 4}, "from 1 to 3"),
        ({"k": 1.5}, "whole number"),
        ({"height": np.nan}, "height must be a finite number"),
    ],
)
def test_bad_cuts_are_named(arguments, message):
    with pytest.raises(ll.InputError, match=message):
        ll.agglomerate(on_a_line(0, 1, 3)).cut(**arguments)


def test_low_joins_that_rest_on_a_high_one_are_undone_with_it():
    tree = ll.Tree.from_joins([[0, 1, 5, 2], [2, 4, 1, 3], [3, 5, 1, 4]], pd.RangeIndex(4))
    assert tree.cut(height=2).tolist() == [0, 1, 2, 3]
