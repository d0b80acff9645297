import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

import lesson_lib as ll
from lesson_lib.algorithms import fit_mate_model as fitting
from lesson_lib.algorithms.tally import all_pairs

sigmas = st.floats(0.05, 0.5)
models = st.builds(
    ll.MateModel, st.floats(0.01, 0.99), st.floats(0.3, 0.9), sigmas, st.floats(-0.3, 0.2), sigmas
)
GRID = np.linspace(-1, 1, 41)
PLANTED = ll.simulate.planted_similarities([30] * 4, t=3)


def parameters(model):
    return list(vars(model).values())


@given(models)
def test_the_weight_is_the_formula_of_the_notes(m):
    mates, others = (
        m.p * norm.pdf(0.2, m.mu_t, m.sigma_t),
        (1 - m.p) * norm.pdf(0.2, m.mu_f, m.sigma_f),
    )
    assert m.weight(0.2, hold=False) == pytest.approx(np.log(mates / others), abs=1e-9)
    assert ll.derive_weight(m, 0.2) == pytest.approx(np.log(mates / others), abs=1e-9)


@given(models)
def test_more_similar_is_never_worse_and_the_crossing_divides_the_signs(model):
    held, plain = model.weight(GRID), model.weight(GRID, hold=False)
    assert (np.diff(held) > -1e-9).all() and held[-1] >= plain[model.mu_f <= GRID].max() - 1e-9
    between = (model.mu_f <= GRID) & (model.mu_t >= GRID)
    assert (held == plain)[between].all()
    for values, crossing in (
        (held, model.crossing()),
        (model.evidence(GRID), model.crossing(prior=False)),
    ):
        assert ((values > 0) == (crossing < GRID))[np.abs(values) > 1e-6].all()


def test_erratum_4_identical_profiles_lose_only_under_the_notes_formula():
    model = ll.MateModel(0.5, 0.6, 0.1, 0, 0.3)
    assert model.weight([0.7, 1], hold=False).round(2).tolist() == [3.32, -1.35]
    assert model.weight(1) == pytest.approx(3.35, abs=0.005)


def test_weights_keep_names_and_survive_far_outliers():
    model = ll.MateModel(0.2, 15, 5, 0, 5)
    assert model.weight(PLANTED.table).columns.equals(PLANTED.table.columns)
    assert model.weight(1e4) == pytest.approx(np.log(0.25) + 0.6 * (1e4 - 7.5))


def test_erratum_1_em_is_expectation_maximisation_of_all_five_parameters():
    steps = ll.fit_mate_model.steps(PLANTED.table)
    first, *_, last = (step.model for step in steps if isinstance(step, fitting.Estimated))
    trace = [step.log_likelihood for step in steps if isinstance(step, fitting.Expected)]
    assert (np.diff(trace) > 0).all()
    oracle = GaussianMixture(
        2, covariance_type="spherical", tol=1e-8, reg_covar=0, max_iter=500, init_params="random",
        weights_init=[first.p, 1 - first.p], means_init=[[first.mu_t], [first.mu_f]],
        precisions_init=[first.sigma_t**-2, first.sigma_f**-2],
    ).fit(all_pairs(PLANTED.table.to_numpy())[:, None])  # fmt: skip
    (mu_t, mu_f), (sigma_t, sigma_f) = oracle.means_.ravel(), np.sqrt(oracle.covariances_)
    assert parameters(last) == pytest.approx(
        [oracle.weights_[0], mu_t, sigma_t, mu_f, sigma_f], abs=0.005
    )
    assert parameters(last) == pytest.approx([29 / 119, 15, 5, 0, 5], rel=0.05, abs=0.05)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_fit_follows_a_shift_and_a_change_of_units(scale):
    plain, moved = (ll.fit_mate_model(S) for S in (PLANTED.table, (PLANTED.table + 100) * scale))
    assert (moved.p, moved.sigma_t / scale) == pytest.approx((plain.p, plain.sigma_t), rel=1e-3)


def test_a_partial_solution_is_counted_exactly_however_it_is_written():
    S, known = PLANTED.table, PLANTED.labels.iloc[::3]
    values = all_pairs(S.loc[known.index, known.index].to_numpy())
    z = all_pairs(np.equal.outer(known.to_numpy(), known.to_numpy()))
    expected = [z.mean(), values[z].mean(), values[z].std(), values[~z].mean(), values[~z].std()]
    gappy = known.reindex(S.index)
    for labels in known, known[::-1], known.to_dict(), gappy, gappy.fillna(-1).astype(int).tolist():
        assert parameters(ll.fit_mate_model(S, labels)) == pytest.approx(expected)


def test_a_collapsing_curve_keeps_a_positive_sigma():
    S = np.kron(np.eye(3), np.ones((4, 4)))
    for labels in None, np.repeat([0, 1, 2], 4):
        model = ll.fit_mate_model(S, labels)
        assert model.p == pytest.approx(3 / 11) and model.weight(0) < 0 < model.weight(1) < np.inf


def test_em_says_when_it_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_ROUNDS", 3)
    with pytest.warns(RuntimeWarning, match="limit of 3 rounds"):
        ll.fit_mate_model(PLANTED.table)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: ll.MateModel(1, 1, 1, 0, 1), "between 0 and 1"),
        (lambda: ll.MateModel(0.5, 1, 0, 0, 1), "sigma_t must be above 0"),
        (lambda: ll.MateModel(0.5, 0, 1, 1, 1), "The order is"),
        (lambda: ll.MateModel(0.5, "1", 1, 0, 1), "mu_t must be a finite number"),
        (lambda: ll.MateModel(0.5, 1, 1, 0, 1).weight([0, np.nan]), "no gaps"),
        (lambda: ll.MateModel(0.5, 1, 1, 0, 1).weight("high"), "finite number"),
        (lambda: ll.derive_weight(ll.MateModel(0.5, 1, 1, 0, 1), 99), "model.weight"),
        (lambda: ll.fit_mate_model(np.ones((5, 5))), "nothing to learn"),
        (lambda: ll.fit_mate_model(PLANTED.table, [0] * 120), "0 of non-mates"),
        (lambda: ll.fit_mate_model(PLANTED.table, [0, 1]), "2 labels for 120"),
        (lambda: ll.fit_mate_model(PLANTED.table, pd.Series({"g1": 0, "typo": 0})), "'typo'"),
        (lambda: ll.fit_mate_model(-PLANTED.table, PLANTED.labels), "not distances"),
        (lambda: ll.simulate.planted_similarities(50, 1), "sizes must list"),
        (lambda: ll.simulate.planted_similarities([50, 0], 1), "Each of the sizes"),
    ],
)
def test_bad_input_names_the_remedy(call, message):
    with pytest.raises(ll.InputError, match=message):
        call()


def test_binning_costs_the_sigmas_no_digits():
    S, labels = PLANTED.table.to_numpy(), PLANTED.labels.to_numpy()
    mates = all_pairs(labels[:, None] == labels)
    model = ll.fit_mate_model(S, labels)
    exact = [all_pairs(S)[kind].std() for kind in (mates, ~mates)]
    assert [model.sigma_t, model.sigma_f] == pytest.approx(exact, rel=1e-12)


def test_every_line_of_the_derivation_is_right():
    f_mate, f_other = norm(0.6, 0.2).pdf(0.4), norm(0, 0.3).pdf(0.4)
    total, odds = 0.2 * f_mate + 0.8 * f_other, f_mate / f_other / 4
    lines = ll.derive_weight.steps(ll.MateModel(0.2, 0.6, 0.2, 0, 0.3), 0.4)[1:]
    expected = [f_mate, f_other, total, odds / (1 + odds), odds, np.log(odds)]
    assert [line.value for line in lines] == pytest.approx(expected)
