import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import pair_confusion_matrix

import lesson_lib as ll


@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(-1, 3)), min_size=1, max_size=30))
def test_counts_agree_with_scikit_learn_once_singletons_are_set_apart(pairs):
    truth, found = np.array(pairs).T
    apart = [np.where(labels < 0, 10 + np.arange(len(pairs)), labels) for labels in (truth, found)]
    (_, only_found), (only_truth, both) = pair_confusion_matrix(*apart) // 2
    assert ll.count_pairs(truth, found) == (both, only_truth, only_found)


def test_erratum_6_minkowski_is_asymmetric_and_can_exceed_1():
    two, one = [0, 0, 1, 1], [0, 0, 0, 0]
    assert ll.minkowski(two, one) == pytest.approx(1.414, abs=5e-4)
    assert ll.minkowski(one, two) == pytest.approx(0.816, abs=5e-4)
    assert ll.jaccard(two, one) == ll.jaccard(one, two) == 1 / 3


@pytest.mark.parametrize(
    "found",
    [
        ["x", "x", "y", "y", -1, -1],
        ["x", "x", "y", "y", "-1", "-1"],
        np.array([70.0, 70, -5, -5, -1, -1]),
        (1, 1, 0, 0, 8, 9),
        pd.Series([-1, -1, 2, 2, 3, 3], index=list("fedcba")),
        pd.Series(list("ppqqrs"), dtype="category"),
        dict(zip("cadbef", [0, 1, 0, 1, 2, 3], strict=True)),
    ],
)
def test_labels_may_be_written_in_any_way(found):
    truth = pd.Series([0, 0, 1, 1, -1, -1], index=list("abcdef"))
    assert (ll.jaccard(truth, found), ll.minkowski(truth, found)) == (1, 0)


@pytest.mark.parametrize(
    "found, message",
    [
        ([0, 0], "found has 2 labels for 3 genes"),
        (pd.Series([0, 0, 1], index=list("abx")), "exactly one entry for gene 'c'"),
        (pd.Series([0, 0, 1], index=list("aab")), "exactly one entry for gene 'a'"),
        ([0, None, 1], "no label for gene 'b'.*-1"),
        ([["a"], ["b"], ["c"]], "not a list of members"),
        (np.zeros((3, 1)), "one label a gene"),
        ("abc", "one label a gene"),
    ],
)
def test_labels_that_do_not_match_say_why(found, message):
    with pytest.raises(ll.InputError, match=message):
        ll.jaccard(pd.Series([0, 0, 1], index=list("abc")), found)


def test_undefined_scores_say_why():
    assert (ll.jaccard([0, 0], [-1, -1]), ll.minkowski([0, 0], [-1, -1])) == (0, 1)
    with pytest.raises(ll.InputError, match="neither clustering"):
        ll.jaccard([0, 1], [-1, -1])
    with pytest.raises(ll.InputError, match="truth puts no two genes together"):
        ll.minkowski([0, 1], [0, 0])


def test_100_000_genes_in_many_clusters_need_no_square_matrix():
    genes = np.arange(100_000)
    tracemalloc.start()
    score = ll.jaccard(genes // 2, genes // 4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score == 1 / 3 and peak < 30e6
