import numpy as np
import pandas as pd
import pytest

import lesson_lib as ll
from lesson_lib.algorithms import click as click_module
from lesson_lib.algorithms import refinements
from lesson_lib.algorithms.click_graph import screen
from lesson_lib.algorithms.steps import Algorithm
from lesson_lib.measures.correlation import unit_rows
from tests.helpers import groups, noise

SPELLMAN = ll.datasets.load("spellman")
FEW = SPELLMAN.table.sample(24, random_state=116)
TARGETS = {
    (50,) * 6: (0.999, 0.995, 0.99, 0.925),
    (30,) * 10: (0.999, 0.98, 0.855),
    tuple(range(10, 90, 10)): (0.999, 0.995, 0.985, 0.915),
}


def planted(sizes, conditions=30, sd=0.7, strays=0):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    table = noise(len(sizes), conditions, 1)[truth] + sd * noise(len(truth), conditions, 2)
    return np.vstack([table, noise(strays, conditions, 3)]), np.append(truth, [-1] * strays).astype(
        int
    )


def true_model(sizes, t):
    n = sum(sizes)
    return ll.MateModel(sum(size * (size - 1) for size in sizes) / (n * (n - 1)), 5 * t, 5, 0, 5)


def test_spellman_needs_no_tuning_gaps_and_all():
    before = SPELLMAN.table.copy()
    labels = ll.click(SPELLMAN.table).labels
    assert ll.jaccard(SPELLMAN.labels, labels) >= 0.52 and (labels < 0).mean() <= 0.1
    assert labels.index.equals(before.index) and SPELLMAN.table.equals(before)
    assert labels[labels >= 0].value_counts().sort_index().is_monotonic_decreasing


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_rows_and_noise_are_singletons(seed):
    for table in ll.shuffle(SPELLMAN.table, seed=seed), noise(300, 3 + 4 * seed, seed):
        assert (ll.click(table).labels < 0).mean() >= 0.95


@pytest.mark.parametrize(
    "sizes, sd, strays",
    [
        ([40] * 6, 0.7, 0),
        ([150, 60, 20], 0.7, 50),
        ([200, 30], 0.7, 0),
        ([12] * 25, 0.6, 0),
        ([3, 3], 0.2, 0),
        ([5] * 3, 0, 0),
    ],
)
def test_planted_clusters_are_found(sizes, sd, strays):
    table, truth = planted(sizes, sd=sd, strays=strays)
    assert ll.jaccard(truth, ll.click(table)) > 0.95


@pytest.mark.parametrize("genes, conditions", [(30, 13), (300, 6), (500, 30), (300, 80)])
@pytest.mark.parametrize("sd", [0.2, 0.5])
def test_a_table_that_is_all_one_cluster_stays_whole(genes, conditions, sd):
    labels = ll.click(planted([genes], conditions, sd)[0]).labels
    assert labels.max() == 0 and (labels == 0).mean() > 0.9


@pytest.mark.parametrize("sizes, conditions", [([100, 100], 30), ([295, 5], 30), ([3] * 3, 5)])
def test_clusters_that_share_a_trend_are_not_taken_for_one(sizes, conditions):
    table, truth = planted(sizes, conditions, sd=0.2)
    labels = ll.click(table + 2 * noise(1, conditions, 9)).labels
    assert pd.Series(truth).groupby(labels).nunique().drop(-1, errors="ignore").max() == 1


def test_shifting_scaling_and_reordering_leave_the_partition():
    table, labels = SPELLMAN.table, ll.click(SPELLMAN.table).labels
    for changed in table + 1000, table * 1e-6, table * 1e6, table[::-1]:
        assert ll.jaccard(labels, ll.click(changed)) == 1


def test_identical_profiles_are_mates_whatever_the_sigmas():
    table, truth = planted([6, 6, 6], sd=0)
    model = ll.MateModel(0.5, 0.6, 0.1, 0, 0.3)
    found = ll.click(table, model)
    assert found.model is model and ll.jaccard(truth, found) == 1


def test_erratum_5_adoption_without_a_threshold_absorbs_every_singleton():
    table, truth = planted([60, 60, 60], strays=40)
    assert (ll.click(table).labels[truth < 0] < 0).mean() > 0.7
    assert (ll.click(table, threshold=-1, merging=False).labels >= 0).all()
    assert (ll.click(table, threshold=-1).labels == 0).all()


@pytest.mark.parametrize(
    "switch, kind",
    [
        ("cleaning", "Cleaned"),
        ("settling", "Settled"),
        ("adoption", "Adopted"),
        ("merging", "Merged"),
        ("screening", ""),
    ],
)
def test_each_switch_removes_its_stage(switch, kind):
    on, off = ll.click.steps(FEW), ll.click.steps(FEW, **{switch: False})
    assert kind not in {type(step).__name__ for step in off}
    assert (on[-1].labels != off[-1].labels).any()
    assert (on[-1].labels == ll.click(FEW).labels).all()


def test_a_table_too_large_to_fit_or_to_cut_whole_gives_the_same_clusters(monkeypatch):
    monkeypatch.setattr(click_module, "SAMPLE", 60)
    monkeypatch.setattr(refinements, "MOST_VERTICES", 30)
    table, truth = planted([100, 70, 40], sd=0.5)
    assert ll.jaccard(truth, ll.click(table)) > 0.97


def test_a_fit_with_no_positive_weight_is_replaced():
    samples = ll.datasets.load("golub").table.T
    assert ll.fit_mate_model(ll.similarities(samples)).weight(1) < 0
    found = ll.click(samples)
    assert found.model.weight(1) > 0 and (found.labels >= 0).mean() > 0.9


@pytest.mark.parametrize("sizes", TARGETS, ids=["6x50", "10x30", "10to80"])
def test_click_graph_halves_the_error_of_table_4_8(sizes):
    for t, target in zip((2, 1, 0.8, 0.6), TARGETS[sizes], strict=False):
        runs = (ll.simulate.planted_similarities(sizes, t, seed) for seed in range(20))
        scores = [
            ll.jaccard(run.labels, ll.click_graph(run.table, true_model(sizes, t))) for run in runs
        ]
        assert np.mean(scores) >= target, f"t = {t}"


@pytest.mark.parametrize("t", [2, 1, 0.8, 0.6])
def test_click_graph_finds_no_cluster_in_noise(t):
    for seed in range(3):
        S = ll.simulate.planted_similarities([50] * 6, 0, seed).table
        assert (ll.click_graph(S, true_model([50] * 6, t)).labels == -1).all()


@pytest.mark.parametrize(
    "call, message",
    [
        (
            lambda: ll.click(pd.DataFrame([[1, 2, 3], [4, 4, 4]], ["a", "b"])),
            "'b' is flat.*ll.screen",
        ),
        (lambda: ll.click(noise(9, 2)), "fewer than 3 values"),
        (lambda: ll.click(noise(2, 9)), "at least 3 genes.*ll.MateModel"),
        (lambda: ll.click(FEW, 5), "model must be a MateModel"),
        (lambda: ll.click(FEW, merging="no"), "merging must be True or False"),
        (lambda: ll.click(FEW, threshold=np.nan), "threshold must be a finite"),
        (lambda: ll.click(FEW, seed=-1), "seed"),
        (lambda: ll.click(noise(2001, 3), cleaning=False), "Leave cleaning on"),
        (lambda: ll.click(noise(25_001, 3)), "at most 25,000 rows"),
        (lambda: ll.click_graph(FEW, true_model([5, 5], 1)), "square.*ll.similarities"),
        (lambda: ll.click_graph(np.eye(3), None), "ll.fit_mate_model"),
    ],
)
def test_bad_input_names_the_remedy(call, message):
    with pytest.raises(ll.InputError, match=message):
        call()


def test_the_evidence_for_a_kernel_follows_its_formula():
    table = planted([5], conditions=12)[0]
    r = np.corrcoef(table)[np.triu_indices(5, 1)].mean()
    log_determinant = np.linalg.slogdet(r + (1 - r) * np.eye(5))[1]
    found = click_module.coherence(unit_rows(table), np.arange(5))
    assert found == pytest.approx(-(12 - 2) / 2 * log_determinant)


def test_a_singleton_is_adopted_by_the_most_similar_cluster_and_not_the_first():
    prints = np.array([[1, 0], [1, 0], [0, 1], [0, 1], [0.6, 0.8], [-1, 0]])
    labels = Algorithm(click_module.adopt)(prints, np.array([0, 0, 1, 1, -1, -1]), 0.5)
    assert labels.tolist() == [0, 0, 1, 1, 1, -1]


def test_merging_is_average_linkage_down_to_the_threshold():
    S = np.corrcoef(noise(30, 6))
    labels = Algorithm(refinements.merge)(np.arange(30), lambda one: one.T @ S @ one, 0.2)
    assert groups(labels) == groups(ll.agglomerate(1 - S, "average").cut(height=0.8))


def test_a_kept_cluster_lowers_the_price_of_the_next():
    labels = np.repeat([0, 1], [8, 2])
    weights = (labels[:, None] == labels) - np.eye(10)  # the pair has 1, under ln C(10, 2)
    assert Algorithm(screen)(weights, labels).tolist() == labels.tolist()
    assert Algorithm(screen)(weights, labels - 1).max() == -1
