import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import silhouette_samples

import lesson_lib as ll
from tests.helpers import noise, on_a_line, tables

# With the first two genes together, the fingerprints are (1, 2, 2, 3) and (4, 3, 2, 1).
TABLE = [[1, 2, 3, 4], [1, 2, 1, 2], [4, 3, 2, 1]]


def test_homogeneity_and_separation_worked_by_hand():
    r = [3 / np.sqrt(10), 1 / np.sqrt(2), 1]
    assert ll.homogeneity(TABLE, list("aab")) == pytest.approx((np.mean(r), r[1]))
    assert ll.separation(TABLE, list("aab")) == pytest.approx((-r[0], -r[0]))


def test_separation_weights_each_pair_of_clusters_by_their_sizes():
    table = [[1, 2, 3]] * 3 + [[3, 2, 1]] * 2 + [[1, 3, 2]]  # r is -1, 0.5 and -0.5
    average = (3 * 2 * -1 + 3 * 0.5 + 2 * -0.5) / (6 + 3 + 2)
    assert ll.separation(table, [0, 0, 0, 1, 1, 2]) == pytest.approx((average, 0.5))


def test_singletons_are_left_out_but_clusters_of_one_count():
    for measure in ll.homogeneity, ll.separation:
        assert measure([*TABLE, [0, 0, 0, 0]], [5, 5, 2, -1]) == measure(TABLE, [0, 0, 1])
    assert ll.homogeneity(TABLE, [0, 1, 2]) == pytest.approx((1, 1))


def test_a_gene_with_gaps_is_compared_where_it_has_values():
    table = pd.DataFrame(noise(6, 8)).mask(noise(6, 8, seed=1) > 1)
    r = table.corrwith(table.mean(), axis=1)
    assert ll.homogeneity(table, [0] * 6) == pytest.approx((r.mean(), r.min()))


@pytest.mark.parametrize(
    "measure, table, labels, message",
    [
        (ll.homogeneity, TABLE, [-1, -1, -1], "Every gene is a singleton"),
        (ll.separation, TABLE, [0, 0, -1], "only one cluster"),
        (ll.homogeneity, [[0.1, 0.2, 0.7], [0.2, 0.1, -0.4]], [0, 0], "flat mean"),
        (ll.homogeneity, [[1, 2, 3], [2, 2, 2]], [0, 0], "Gene 1 is flat"),
        (ll.separation, TABLE, [0, 1], "2 labels for 3 genes"),
        (ll.silhouette, on_a_line(0, 1, 5), [0, 0, 0], "only one cluster"),
        (ll.silhouette, TABLE, [0, 0, 1], "square"),
    ],
)
def test_undefined_measures_say_why(measure, table, labels, message):
    with pytest.raises(ll.InputError, match=message):
        measure(table, labels)


@given(tables(least=6, most=20), st.integers(2, 5))
def test_silhouette_agrees_with_scikit_learn(table, k):
    D, labels = ll.distances(table, "euclidean"), np.arange(len(table)) % k
    np.testing.assert_allclose(
        ll.silhouette(D, labels), silhouette_samples(D, labels, metric="precomputed")
    )


def test_silhouette_worked_by_hand():
    assert ll.silhouette(on_a_line(0, 1, 5), list("aab")).tolist() == [0.8, 0.75, 0]
    assert ll.silhouette(on_a_line(0, 1, 5, 6), [0, 0, -1, -1]).tolist() == [0.8, 0.75, 0, 0]
    assert ll.silhouette(np.zeros((4, 4)), [0, 0, 1, 1]).tolist() == [0, 0, 0, 0]


def test_threshold_scores_worked_by_hand():
    S = [[1, 0.9, 0.2, 0.6], [0.9, 1, 0.7, 0.5], [0.2, 0.7, 1, 0], [0.6, 0.5, 0, 1]]
    assert ll.threshold_scores(S, [0, 0, 0, -1], 0.5) == (2 / 3, 1 / 3)
    with pytest.raises(ll.InputError, match="no two genes non-mates"):
        ll.threshold_scores(S, [0] * 4, 0.5)


def test_a_scorecard_has_each_measure_and_leaves_undefined_ones_blank():
    card = ll.scorecard(TABLE, {"two": [0, 0, 1], "one": [0, 0, -1]}, truth=[0, 0, 0])
    quality = [*ll.homogeneity(TABLE, [0, 0, 1]), *ll.separation(TABLE, [0, 0, 1])]
    assert card.loc["two"].tolist() == pytest.approx([2, 0, *quality, np.sqrt(2 / 3), 1 / 3])
    assert card.loc["one", "singletons"] == 1 and card.loc["one", ["S_ave", "S_max"]].isna().all()
