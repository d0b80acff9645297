import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

import lesson_lib as ll
from lesson_lib.measures.correlation import CORRELATIONS
from lesson_lib.measures.distances import METRICS
from tests.helpers import noise, tables

SCIPY = {
    "pearson": lambda table: pdist(table, "correlation"),
    "uncentered": lambda table: pdist(table, "cosine"),
    "absolute": lambda table: 1 - abs(1 - pdist(table, "correlation")),
    "spearman": lambda table: pdist(rankdata(table, axis=1), "correlation"),
    "euclidean": pdist,
    "manhattan": lambda table: pdist(table, "cityblock"),
    "hamming": lambda table: pdist(table, "hamming"),
}


def named(rows):
    return pd.DataFrame(rows, index=["CLN2", "HTA1", "SIC1"][: len(rows)]).add_prefix("t")


@pytest.mark.parametrize("metric", METRICS)
def test_agrees_with_scipy_and_is_exactly_symmetric(metric):
    table = noise(250, 9).round(1)  # several bands, and tied values
    D = ll.distances(table, metric).to_numpy()
    np.testing.assert_allclose(D, squareform(SCIPY[metric](table)), atol=1e-12)
    assert (D == D.T).all() and D.min() == 0 and not D.diagonal().any()


@pytest.mark.parametrize("metric", CORRELATIONS)
def test_gaps_leave_the_conditions_that_both_genes_have(metric):
    table = np.where(noise(110, 15, seed=1) > 1.2, np.nan, noise(110, 15).round(1))
    D = ll.distances(table, metric).to_numpy()
    for i in 0, 50, 100:
        for j in range(110):
            shared = table[[i, j]][:, ~np.isnan(table[[i, j]]).any(axis=0)]
            assert D[i, j] == pytest.approx(SCIPY[metric](shared)[0], abs=1e-12)


def test_a_huge_value_opposite_a_gap_costs_no_digits():
    r = ll.similarities([[1, 2, 4, 1e9], [1, 2, 3, None]]).iat[0, 1]
    assert r == pytest.approx(np.corrcoef([1, 2, 4], [1, 2, 3])[0, 1], abs=1e-12)


@given(tables(), st.sampled_from([1e-200, 1e-6, 1e6]), st.floats(-5, 5))
def test_pearson_ignores_shift_and_scale(table, scale, shift):
    np.testing.assert_allclose(
        ll.similarities((table + shift) * scale), ll.similarities(table), atol=1e-9
    )


@given(tables())
def test_erratum_20_squared_distance_follows_the_signed_correlation(table):
    z = ll.standardize(np.vstack([table, -table]))
    squared = ll.distances(z, "euclidean") ** 2
    np.testing.assert_allclose(squared, 2 * z.shape[1] * (1 - ll.similarities(z)), atol=1e-9)


def test_errata_20_and_21_on_a_gene_and_its_mirror():
    pair = [[1, 2, 3], [-1, -2, -3]]
    assert ll.distances(ll.standardize(pair), "euclidean").iat[0, 1] ** 2 == pytest.approx(12)
    assert ll.similarities(pair, "absolute").iat[0, 1] == pytest.approx(1)
    assert ll.similarities(pair, "pearson").iat[0, 1] == pytest.approx(-1)


def test_points_near_a_billion_keep_their_distances():
    table = np.vstack([noise(100, 3), noise(100, 3, 1) + 1e9, noise(100, 3, 2) - 1e9, noise(5, 3)])
    np.testing.assert_allclose(
        ll.distances(table, "euclidean"), squareform(pdist(table)), rtol=1e-12
    )


def test_hamming_takes_named_categories():
    assert ll.distances([["up", "up", "down"], ["up", "same", "up"]], "hamming").iat[0, 1] == 2 / 3


def test_names_survive():
    D = ll.distances(named([[1, 2, 4], [3, 1, 1]]))
    assert D.index.tolist() == D.columns.tolist() == ["CLN2", "HTA1"]


@pytest.mark.parametrize(
    "rows, metric, message",
    [
        ([[1, 2, 3], [5, 5, 5]], "pearson", "'HTA1' is flat.*ll.screen"),
        ([[1, 2, 3], [0.3, 0.1 + 0.2, 0.3]], "spearman", "'HTA1' is flat"),
        ([[1, 2, 3], [0, 0, 0]], "uncentered", "'HTA1' is flat"),
        ([[1, 2, 3], [1, np.inf, 2]], "pearson", "row 'HTA1', column 't1' is inf.*gap"),
        ([[1, 2, 3], [1, -np.inf, 2]], "hamming", "row 'HTA1', column 't1' is -inf"),
        ([[1, 2, 3], [1, None, 2]], "euclidean", "row 'HTA1', column 't1'.*ll.impute"),
        ([[1, 2, 3], [1, None, 2]], "hamming", "row 'HTA1', column 't1'"),
        ([[1, 2, 3], [None, None, None]], "pearson", "'HTA1' has fewer than 3"),
        ([[1, 2, 3, None], [None, 1, 2, 4]], "pearson", "'CLN2' and 'HTA1' share 2.*ll.impute"),
        ([[1, 1, 1, 9], [1, 2, 3, None]], "pearson", "'CLN2' and 'HTA1' share only.*flat"),
        ([[1, 2, 3], [1, "2,5", 3]], "pearson", "'2,5' at row 'HTA1', column 't1'"),
        ([[1, 2, 3]], "cosine", "metric must be one of"),
    ],
)
def test_bad_input_names_the_gene_and_the_remedy(rows, metric, message):
    with pytest.raises(ll.InputError, match=message):
        ll.distances(named(rows), metric)


def test_too_many_genes_are_refused_with_the_memory_needed():
    with pytest.raises(ll.InputError, match=r"60,000 would need about 28.8 GB.*ll.screen"):
        ll.distances(noise(60_000, 3))


def test_the_whole_of_spellman_is_refused_by_naming_two_genes_and_the_remedy():
    with pytest.raises(ll.InputError, match="'YML035C-A' and 'YMR307W' share 0 .*ll.impute"):
        ll.distances(ll.datasets.load("spellman").table)


@pytest.mark.parametrize("apart", [1e-2, 1e-4, 1e-6])
def test_close_genes_far_from_the_rest_lose_no_digits(apart):
    table = noise(150, 6)
    table = np.vstack([table, table + apart * noise(150, 6, 1)])
    found = np.diagonal(ll.distances(table, "euclidean"), 150)
    np.testing.assert_allclose(found, np.linalg.norm(table[:150] - table[150:], axis=1), rtol=1e-12)
