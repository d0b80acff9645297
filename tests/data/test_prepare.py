import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.stats import zscore

import lesson_lib as ll
from tests.helpers import noise, tables


@given(tables())
def test_standardize_agrees_with_scipy_and_keeps_gaps(table):
    table[0, 0] = np.nan
    np.testing.assert_allclose(ll.standardize(table), zscore(table, axis=1, nan_policy="omit"))


def test_erratum_11_the_variance_divides_by_n():
    z = ll.standardize([[1, 2, 3]]).to_numpy()[0]
    assert z @ z / 3 == pytest.approx(1)
    assert (zscore([1, 2, 3], ddof=1) ** 2).mean() == pytest.approx(2 / 3)


def test_impute_uses_each_genes_own_mean():
    table = pd.DataFrame([[1, None, 5], [10, 20, pd.NA]], index=["a", "b"])
    assert ll.impute(table).T.to_dict("list") == {"a": [1, 3, 5], "b": [10, 20, 15]}


def test_screen_keeps_the_most_variable_in_their_order():
    table = pd.DataFrame([[0, 3], [7, 7], [0, 1], [None, None], [0, 9]], index=list("abcde"))
    assert ll.screen(table).index.tolist() == ["a", "c", "e"]
    assert ll.screen(table, keep=2).index.tolist() == ["a", "e"]


@pytest.mark.parametrize("within, axis", [("rows", 1), ("columns", 0), ("both", None)])
def test_shuffle_moves_values_only_where_it_should(within, axis):
    table = noise(20, 8)
    mixed = ll.shuffle(table, within).to_numpy()
    for way in 0, 1, None:
        assert np.array_equal(np.sort(mixed, way), np.sort(table, way)) == (way in (axis, None))
    assert np.array_equal(mixed, ll.shuffle(table, within))
    assert not np.array_equal(mixed, ll.shuffle(table, within, seed=1))


@pytest.mark.parametrize("prepare", [ll.standardize, ll.impute, ll.screen, ll.shuffle])
def test_results_share_no_memory_with_the_input(prepare):
    table = noise(5, 4)
    assert not np.shares_memory(prepare(table).to_numpy(), table)
    assert np.array_equal(table, noise(5, 4))


def test_genes_that_cannot_be_prepared_are_named():
    table = ll.datasets.load("tavazoie").table
    with pytest.raises(ll.InputError, match=r"Gene 'Y[\w-]+' \(and 4 more\) is flat.*ll.screen"):
        ll.standardize(table)
    with pytest.raises(ll.InputError, match=r"Gene 'Y[\w-]+' \(and 1 more\) has no values"):
        ll.impute(table)
    assert ll.standardize(ll.screen(table)).shape == (2879, 17)


def test_values_too_small_to_square_are_standardised_or_refused_but_never_misread():
    table = noise(4, 5)
    np.testing.assert_allclose(ll.standardize(table * 1e-170), ll.standardize(table))
    with pytest.raises(ll.InputError, match="too small to square"):
        ll.distances(table * 1e-170, "euclidean")


def test_a_list_inside_a_row_is_named():
    with pytest.raises(ll.InputError, match="row 0, column 1 is not a number"):
        ll.standardize([[1, [2], 3], [1, 2, 3]])
