import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.cluster import KMeans

import lesson_lib as ll
from lesson_lib.algorithms.kmeans import cost
from lesson_lib.algorithms.points import Points
from lesson_lib.algorithms.starts import draw_starts, plus_plus
from tests.benchmarks.timing import expression_like
from tests.helpers import groups, noise, tables

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    "shape, k", [((14, 2), 3), ((200, 1), 4), ((500, 13), 7), ((3000, 80), 10)]
)
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn_from_the_same_start(shape, k, seed):
    table = expression_like(*shape, seed=seed)
    ours, theirs = ll.kmeans(table, k, table[:k]), KMeans(k, init=table[:k], tol=0).fit(table)
    assert ours.converged and ours.labels.tolist() == theirs.labels_.tolist()
    np.testing.assert_allclose(ours.centroids, theirs.cluster_centers_, atol=1e-10)
    assert ours.cost == pytest.approx(theirs.inertia_, rel=1e-10)


@given(tables(least=4, most=30))
def test_no_half_step_raises_the_cost_and_the_steps_end_on_the_result(table):
    start, *steps = ll.kmeans.steps(table, 3)
    costs = [cost(start.points, step.labels, step.centres) for step in steps]
    assert (np.diff(costs) <= 1e-12).all()
    assert steps[-1].labels.tolist() == ll.kmeans(table, 3).labels.tolist()


def test_a_mean_is_exact_again_after_a_far_outlier_leaves_its_cluster():
    points, labels = Points(np.vstack([noise(99, 2), [1e15, 0]]), 2), np.arange(100) % 2
    points.means(labels)
    after = points.means(np.append(labels[:-1], 0))
    assert after[1] == pytest.approx(points.x[1:-1:2].mean(axis=0))


def test_default_starts_find_twelve_planted_groups():
    truth = np.repeat(np.arange(12), 5 + 5 * np.arange(12))
    table = 12 * np.column_stack(divmod(truth, 4)) + noise(len(truth), 2)
    for seed in range(10):
        assert groups(ll.kmeans(table, 12, seed=seed).labels) == groups(truth)
    assert groups(ll.kmeans(table, 12, "random", restarts=1).labels) != groups(truth)


def test_plus_plus_draws_in_proportion_to_squared_distance():
    drawn = plus_plus(Points([[0], [1], [3]], 2), 2, 9000, np.random.default_rng(0))
    second = drawn[drawn[:, 0] == 0, 1]  # 3 is the better of two draws, unless both miss it
    assert (second == 1).mean() == pytest.approx((1 / 10) ** 2, abs=0.005)


def test_an_empty_cluster_takes_the_farthest_gene():
    fit = ll.kmeans([[0], [1], [2], [9]], 3, [[1], [500], [500]])
    assert fit.labels.tolist() == [2, 0, 0, 1] and fit.cost == 0.5


@pytest.mark.parametrize("far", [1e6, 1e12, 1e90])
def test_a_far_outlier_leaves_the_rest_alone(far):
    table = expression_like(900, 30, 3)
    fit, plain = ll.kmeans(np.vstack([table, np.full(30, far)]), 4), ll.kmeans(table, 3)
    assert groups(fit.labels[:-1]) == groups(plain.labels)
    assert fit.cost == pytest.approx(plain.cost)


def test_fine_structure_is_kept_in_groups_that_are_far_apart():
    half = expression_like(500, 30, 2)
    assert ll.kmeans(np.vstack([half, half + 1e9]), 4).cost == pytest.approx(
        2 * ll.kmeans(half, 2).cost
    )


@pytest.mark.parametrize("scale, shift", [(1e-6, 0), (1e6, 0), (1, 1e6), (1, -1e9)])
@pytest.mark.parametrize("table", [noise(700, 12), noise(60, 2).round()], ids=["smooth", "tied"])
def test_units_and_origin_do_not_matter(table, scale, shift):
    assert ll.kmeans(table * scale + shift, 5).labels.equals(ll.kmeans(table, 5).labels)


def test_a_tie_goes_to_the_lower_centre():
    assert ll.kmeans.steps([[0.1], [0.2], [0.3]], 2, [[0.1], [0.3]])[1].labels.tolist() == [0, 0, 1]


def test_names_survive_and_the_start_is_matched_by_column():
    table = pd.DataFrame({"a": [0.0, 1, 9], "b": [9.0, 8, 0]}, index=list("xyz"))
    before = table.copy()
    fit = ll.kmeans(table, 2, table.loc[["x", "z"], ["b", "a"]])
    assert fit.labels.to_dict() == {"x": 0, "y": 0, "z": 1}
    assert fit.centroids.loc[0].to_dict() == {"a": 0.5, "b": 8.5} and table.equals(before)


def test_the_iteration_limit_is_reported_at_the_callers_line():
    with pytest.warns(RuntimeWarning, match="Raise max_iter") as caught:
        fit = ll.kmeans(noise(300, 4), 6, max_iter=2)
    assert not fit.converged and fit.iterations == 2 and "limit" in repr(fit)
    assert [warning.filename for warning in caught] == [__file__]


def test_erratum_24_the_mean_suits_only_squared_euclidean_distance():
    levels = np.array([[0], [0], [9]])
    mean = ll.kmeans(levels, 1).centroids.iloc[0, 0]
    assert mean == 3 and np.abs(levels - mean).sum() == 12
    medoid = ll.kmedoids(ll.distances(levels, "manhattan"), 1)
    assert medoid.medoids.tolist() == [0] and medoid.cost == 9


@pytest.mark.parametrize("fit", [ll.kmeans, ll.gaussian_mixture])
@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"table": [[1, 1]] * 5 + [[2, 2]], "k": 3}, "k of at most 2"),
        ({"k": 10**12}, "k of at most 9"),
        ({"table": [[1, None], [2, 3]]}, "ll.impute"),
        ({"table": noise(9, 2) * 1e-200}, "Multiply"),
        ({"table": noise(60_000, 1), "k": 1000}, "Lower k"),
        ({"table": noise(2000, 1), "k": 1001}, "from 1 to 1000"),
        ({"k": 2.0}, "k must be a whole number"),
        ({"start": [[0, 0]]}, "start must be 2 centres of 2"),
        ({"start": [0, 1]}, "start must be 2 centres"),
        ({"start": [[0, 0], [1, np.nan]]}, "start must .* gap"),
        ({"start": "best"}, "start"),
        ({"restarts": 0}, "restarts"),
        ({"seed": None}, "seed"),
        ({"max_iter": 0}, "max_iter"),
    ],
)
def test_bad_input_names_the_remedy(fit, arguments, message):
    with pytest.raises(ll.InputError, match=message):
        fit(**{"table": noise(9, 2), "k": 2, **arguments})


@pytest.mark.parametrize("seed", range(4))
def test_the_result_is_the_cheapest_of_the_starts(seed):
    table = noise(300, 5)
    points = Points(table, 6)
    starts = draw_starts(points, 6, "k-means++", 10, seed)
    costs = [ll.kmeans(table, 6, start + points.origin).cost for start in starts]
    assert ll.kmeans(table, 6, seed=seed).cost == pytest.approx(min(costs), rel=1e-9)
