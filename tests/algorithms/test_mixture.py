import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

import lesson_lib as ll
from lesson_lib.algorithms.gaussians import Gaussians, expect
from lesson_lib.algorithms.mixture import Expected
from lesson_lib.algorithms.points import Points
from tests.benchmarks.timing import expression_like
from tests.helpers import groups, noise, tables

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
each_kind = pytest.mark.parametrize("kind", ["shared", "spherical", "full"])


def score(levels, weights, means, sigmas):
    points = Points(np.c_[levels], 1)
    return expect(
        points, Gaussians(np.array(weights), np.c_[means] - points.origin, np.c_[sigmas] ** 2)
    )


def is_finite(fit):
    parts = fit.responsibilities, fit.weights, fit.means, fit.covariances, fit.bic
    return all(np.isfinite(np.asarray(part)).all() for part in parts)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", ["spherical", "full"])
@pytest.mark.parametrize("shape, k", [((200, 1), 2), ((300, 2), 3), ((1500, 13), 4)])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn_from_the_same_start(kind, shape, k, seed):
    table = expression_like(*shape, k, seed)
    variance = ((table[:, None] - table[:k]) ** 2).mean(axis=2).min(axis=1).mean()
    unit = np.eye(shape[1]) if kind == "full" else 1
    ours = ll.gaussian_mixture(table, k, kind, table[:k], tol=1e-4)
    theirs = GaussianMixture(
        k,
        covariance_type=kind,
        tol=0,
        reg_covar=0,
        max_iter=ours.iterations,
        weights_init=np.full(k, 1 / k),
        means_init=table[:k],
        precisions_init=np.array([unit / variance] * k),
    ).fit(table)
    for one, other in (
        (ours.weights, theirs.weights_),
        (ours.means, theirs.means_),
        (ours.covariances, theirs.covariances_),
        (ours.responsibilities, theirs.predict_proba(table)),
        (ours.labels, theirs.predict(table)),
        (ours.log_likelihood, theirs.score(table) * len(table)),
        (ours.bic, theirs.bic(table)),
    ):
        np.testing.assert_allclose(one, other, rtol=1e-8, atol=1e-9)


def test_erratum_22_weights_and_variances_are_updated():
    fit = ll.gaussian_mixture(np.c_[[-1, 0, 1, -1, 0, 1, 9, 11]], 2, "spherical", [[2], [6]])
    found = [*fit.weights, *fit.means[0], *fit.covariances]
    assert found == pytest.approx([0.75, 0.25, 0, 10, 2 / 3, 1], abs=1e-6)


def test_erratum_22_the_shared_variance_satisfies_its_formula():
    table = expression_like(200, 3, 3)
    fit = ll.gaussian_mixture(table, 3, "shared", tol=1e-13)
    z, means = fit.responsibilities.to_numpy(), fit.means.to_numpy()
    variance = (z * ((table[:, None] - means) ** 2).sum(axis=2)).sum() / table.size
    assert fit.covariances == pytest.approx([variance] * 3, rel=1e-5)
    logs = np.transpose([multivariate_normal(mu, variance).logpdf(table) for mu in means])
    assert z == pytest.approx(softmax(logs + np.log(fit.weights.to_numpy()), axis=1), abs=1e-4)
    assert fit.parameters == 2 + 9 + 1


def test_erratum_23_the_likelihood_has_no_upper_bound():
    found = [score([0, 1, 2, 5], [0.75, 0.25], [1, 5], [1, s])[1] for s in (0.1, 1e-3, 1e-6)]
    assert found == pytest.approx([-4.62, -0.02, 6.89], abs=0.005)
    fit = ll.gaussian_mixture(np.c_[[0, 1, 2, 5]], 2, "spherical", [[1], [4]])
    assert fit.collapsed == (1,) and is_finite(fit) and "collapsed" in repr(fit)


def test_erratum_23_a_far_gene_is_not_zero_over_zero():
    z, _ = score([50], [0.5, 0.5], [0, 1], [1, 1])
    assert z[:, 0] == pytest.approx([np.exp(-49.5), 1], rel=1e-9, abs=0)


def test_erratum_23_em_can_end_at_a_local_optimum():
    levels = np.c_[[0, 1, 2, 3, 20, 21, 30, 31]]
    stuck = ll.gaussian_mixture(levels, 3, "shared", [[0], [3], [25]])
    assert stuck.converged
    assert stuck.log_likelihood < ll.gaussian_mixture(levels, 3, "shared").log_likelihood - 5


@each_kind
@given(tables(least=4, most=25))
def test_the_log_likelihood_never_falls_even_in_a_collapse(kind, table):
    steps = ll.gaussian_mixture.steps(table, 3, kind, table[:3], tol=1e-4)
    scores = [step.log_likelihood for step in steps if isinstance(step, Expected)]
    assert (np.diff(scores) > -1e-6).all()


def test_k_means_is_the_limit_of_a_small_shared_variance():
    levels, means = noise(50, 1)[:, 0], [-1.0, 0.2, 0.9]
    z, _ = score(levels, [0.9, 0.05, 0.05], means, [1e-4] * 3)
    first_assignment = ll.kmeans.steps(np.c_[levels], 3, np.c_[means])[1].labels
    assert (np.eye(3)[first_assignment] == z.T).all()


@pytest.mark.parametrize("seed", [0, 1, 2027])
def test_more_starts_do_not_lose_to_a_first_start_that_is_slow_to_climb(seed):
    table = expression_like(300, 8, 3, seed)
    one = ll.gaussian_mixture(table, 3, start=ll.kmeans(table, 3, restarts=5).centroids)
    assert ll.gaussian_mixture(table, 3).log_likelihood >= one.log_likelihood - 1e-6


def test_default_starts_find_long_groups_that_k_means_cuts_across():
    truth = np.repeat([0, 1], 100)
    for seed in range(5):
        table = noise(200, 2, seed) * [3, 0.3] + np.outer(truth, [0, 2.5])
        assert groups(ll.kmeans(table, 2).labels) != groups(truth)
        assert groups(ll.gaussian_mixture(table, 2).labels) == groups(truth)


@each_kind
@pytest.mark.parametrize("far", [1e6, 1e12, 1e90])
def test_a_far_outlier_takes_one_component_and_leaves_the_rest_alone(kind, far):
    table = expression_like(300, 8, 3)
    wild = np.vstack([table, np.full(8, far)])
    fit = ll.gaussian_mixture(wild, 4, kind)
    assert groups(fit.labels[:-1]) == groups(ll.gaussian_mixture(table, 3, kind).labels)
    assert is_finite(fit) and is_finite(ll.gaussian_mixture(wild, 3, kind, table[:3], tol=1e-3))


@each_kind
@pytest.mark.parametrize(
    "table, k, start",
    [
        ([[3, 3]], 1, None),
        ([[0.1, 0.7]] * 3 + [[0.3, 0.2]] * 3, 2, None),
        (noise(6, 40), 2, None),
        (np.c_[noise(30, 1), np.ones(30)], 2, None),
        (noise(30, 2), 2, [[0, 0], [1e9, 1e9]]),
        (noise(30, 2), 2, [[0, 0], [0, 0]]),
    ],
    ids=["one gene", "repeats", "wide", "flat column", "far start", "same start twice"],
)
def test_degenerate_data_give_numbers(kind, table, k, start):
    fit = ll.gaussian_mixture(table, k, kind, start)
    assert is_finite(fit) and np.allclose(fit.responsibilities.sum(axis=1), 1)


@each_kind
@pytest.mark.parametrize("scale, shift", [(1e-6, 0), (1e6, 0), (1, 1e6)])
def test_units_and_origin_do_not_matter(kind, scale, shift):
    for table in expression_like(200, 3, 4), ll.standardize(expression_like(100, 5, 3)):
        moved, plain = (ll.gaussian_mixture(t, 4, kind) for t in (table * scale + shift, table))
        assert moved.labels.equals(plain.labels)


def test_names_survive_and_steps_stay_true():
    table = pd.DataFrame(noise(20, 2), index=[f"g{i}" for i in range(20)], columns=["a", "b"])
    fit, steps = ll.gaussian_mixture(table, 2), ll.gaussian_mixture.steps(table, 2)
    assert fit.responsibilities.index.equals(table.index) and list(fit.means) == ["a", "b"]
    assert steps[-1].log_likelihood == fit.log_likelihood
    assert expect(steps[0].points, steps[1].model)[1] == steps[1].log_likelihood


def test_the_iteration_limit_is_reported():
    with pytest.warns(RuntimeWarning, match="Raise max_iter"):
        fit = ll.gaussian_mixture(noise(200, 2), 3, max_iter=2)
    assert not fit.converged and fit.iterations == 2 and "limit" in repr(fit)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"covariance": "tied"}, "'shared', 'spherical', 'full'"),
        ({"tol": -1}, "tol"),
        ({"tol": np.nan}, "tol"),
        ({"table": noise(5, 501)}, 'covariance="spherical"'),
    ],
)
def test_bad_models_name_the_remedy(arguments, message):
    with pytest.raises(ll.InputError, match=message):
        ll.gaussian_mixture(**{"table": noise(9, 2), "k": 2, **arguments})


def test_a_sound_start_beats_a_likelier_one_that_collapses():
    table = noise(30, 2, 3)
    first = ll.gaussian_mixture(table, 4, "spherical", ll.kmeans(table, 4, restarts=5).centroids)
    fit = ll.gaussian_mixture(table, 4, "spherical")
    assert first.collapsed and not fit.collapsed and fit.log_likelihood < first.log_likelihood


@each_kind
@pytest.mark.parametrize("seed", range(4))
def test_the_steps_are_those_of_the_start_that_won(kind, seed):
    table = noise(60, 2, seed)
    fit = ll.gaussian_mixture(table, 3, kind, tol=1e-4)
    start, *_, end = ll.gaussian_mixture.steps(table, 3, kind, tol=1e-4)
    assert (end.log_likelihood, end.iterations) == (fit.log_likelihood, fit.iterations)
    assert "#: Repeat" in start.place.source and start.place.steps_before == 0
