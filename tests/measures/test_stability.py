import tomllib
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from skbio import TreeNode
from skbio.tree import majority_rule as their_majority_rule
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import lesson_lib as ll
from lesson_lib import progress
from lesson_lib.measures.choose_k import first_peak, structureless, within_squares
from lesson_lib.measures.consensus import majority_rule
from lesson_lib.widgets.quiz import QUIZZES
from tests.helpers import AWKWARD_NAMES, noise

THREE = np.repeat([[0, 0], [12, 0], [24, 3]], 20, axis=0) + noise(60, 2)


def average_linkage(table):
    return ll.agglomerate(ll.distances(table, "euclidean"))


def test_wadp_worked_by_hand_weights_pairs_and_ignores_merges():
    answers = iter(["aaaabb", "aaaccc", "aaaaaa", [-1] * 6])  # 7 mates; 3, 0 and 7 of them part
    assert ll.wadp(noise(6, 2), lambda table: list(next(answers)), repeats=3) == pytest.approx(
        10 / 21
    )


def test_wadp_adds_fresh_noise_of_the_size_asked_to_the_original():
    seen, table = [], noise(200, 10)
    ll.wadp(table, lambda noisy: seen.append(noisy - table) or [0] * 200, noise=0.3, repeats=4)
    assert [added.to_numpy().std() for added in seen] == pytest.approx([0] + [0.3] * 4, abs=0.015)
    assert not seen[1].equals(seen[2])


@pytest.mark.parametrize(
    "cluster",
    [
        ll.kmeans,
        lambda t, k: average_linkage(t).cut(k=k),
        lambda t, k: KMeans(k, n_init=3, random_state=0).fit(t),
    ],
)
def test_wadp_and_choose_k_take_any_clustering_function(cluster):
    assert (
        ll.wadp(THREE, cluster, 3, noise=0.5, repeats=3)
        == 0
        < ll.wadp(THREE, cluster, 5, noise=0.5, repeats=3)
    )
    best = ll.choose_k(THREE, cluster, range(1, 6), references=4).best
    assert best == {"silhouette": 3, "gap": 3, "bic": 3}


def test_the_default_noise_follows_the_units_and_the_table_is_safe_from_the_function():
    table = pd.DataFrame(noise(40, 6))

    def vandal(frame):
        labels = ll.kmeans(frame, 3)
        frame.iloc[:] = 0
        return labels

    assert 0 < ll.wadp(table, vandal, repeats=3) == ll.wadp(table * 1e6, vandal, repeats=3)
    assert np.array_equal(table, noise(40, 6))


def test_choose_k_scores_follow_their_definitions():
    scores = ll.choose_k(THREE, ll.kmeans, [1, 3], references=3).scores
    frame, labels = pd.DataFrame(THREE), np.repeat(range(3), 20)
    assert scores.loc[3, "silhouette"] == pytest.approx(silhouette_score(THREE, labels))
    W = sum(((part - part.mean(axis=0)) ** 2).sum() for part in np.split(THREE, 3))
    assert within_squares(frame, labels) == pytest.approx(W)
    boxes = np.log([ll.kmeans(box, 3).cost for box in structureless(frame, 3, 0)])
    assert scores.loc[3, "gap"] == pytest.approx(boxes.mean() - np.log(W))
    assert scores.loc[3, "gap_error"] == pytest.approx(boxes.std(ddof=1) * np.sqrt(4 / 3))
    log_likelihood = -60 * (
        np.log(2 * np.pi * W / 120) + 1 + np.log(3)
    )  # the groups barely overlap
    assert scores.loc[3, "bic"] == pytest.approx(-2 * log_likelihood + 9 * np.log(60))


def test_the_gap_takes_its_first_peak_and_finds_no_clusters_in_noise():
    assert (
        first_peak(pd.DataFrame({"gap": [0, 1, 1.05, 2], "gap_error": 0.1}, index=[1, 2, 3, 4]))
        == 2
    )
    assert first_peak(pd.DataFrame({"gap": [0, 1, 2], "gap_error": 0.1}, index=[1, 2, 3])) == 3
    best = ll.choose_k(noise(100, 4), ll.kmeans, range(1, 5)).best
    assert best["gap"] == best["bic"] == 1


@given(st.integers(0, 999), st.integers(1, 6))
def test_the_majority_rule_agrees_with_scikit_bio(seed, count):
    table = pd.DataFrame(noise(8, 3, seed), index=AWKWARD_NAMES)
    trees = [average_linkage(table + 0.5 * noise(8, 3, seed + 1 + i)) for i in range(count)]
    [theirs] = their_majority_rule(
        [TreeNode.read(StringIO(tree.newick()), format="newick") for tree in trees]
    )
    wanted = {node.subset(): node.support / count for node in theirs.non_tips(include_self=True)}
    ours = majority_rule(trees)
    assert ours.support == pytest.approx(wanted)
    read = TreeNode.read(StringIO(ours.newick()), format="newick")
    assert {n.subset(): float(n.name) for n in read.non_tips(include_self=True)} == pytest.approx(
        wanted, abs=1e-5
    )


def test_a_consensus_keeps_the_real_groups_from_our_trees_or_scipys():
    ours, theirs = (
        ll.consensus_tree(THREE, build, noise=1, repeats=20)
        for build in (average_linkage, lambda t: linkage(t, "average"))
    )
    assert ours.support == theirs.support
    assert all(ours.support[frozenset(range(i, i + 20))] == 1 for i in (0, 20, 40))
    assert len(ours.support) < 30


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: ll.wadp(THREE, "kmeans"), "Pass a function"),
        (lambda: ll.wadp(THREE, average_linkage), r"tree.cut\(k=k\)"),
        (lambda: ll.wadp(THREE, lambda t: [0, 1]), "2 labels for 60 genes"),
        (lambda: ll.wadp(THREE, lambda t: [-1] * 60), "no two genes together"),
        (lambda: ll.wadp(THREE, ll.kmeans), "takes 2 arguments"),
        (lambda: ll.wadp(THREE, ll.kmeans, 2, noise=-1), "noise must be"),
        (lambda: ll.wadp(THREE, ll.kmeans, 2, noise=np.ones((2, 2))), "noise must be"),
        (lambda: ll.wadp(THREE[:, :1], ll.kmeans, 2), "Pass noise="),
        (lambda: ll.consensus_tree(THREE, lambda t: average_linkage(t.T)), "of the table's rows"),
        (lambda: ll.consensus_tree(THREE, lambda t: ll.kmeans(t, 2)), "rooted tree"),
        (lambda: ll.choose_k(THREE, ll.kmeans, 5), "at least two numbers"),
        (lambda: ll.choose_k(THREE, ll.kmeans, [2, 60]), "from 1 to 59"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ll.InputError, match=message):
        call()


def test_a_long_job_shows_progress_and_can_be_interrupted(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(progress, "DELAY", 0)
    calls = iter(range(3))

    def impatient(table):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return [0] * len(table)

    with pytest.raises(KeyboardInterrupt):
        ll.wadp(THREE, impatient, repeats=1000)
    assert "WADP" in capsys.readouterr().err


def test_the_lineup_is_what_its_key_and_the_lessons_question_say():
    table = noise(30, 7)
    tables, key = ll.lineup(table)
    kinds = {kind: tables[letter].to_numpy() for letter, kind in key.items()}
    np.testing.assert_allclose(kinds["real"], ll.standardize(table))
    assert np.array_equal(np.sort(kinds["shuffled"]), np.sort(kinds["real"]))
    assert not np.allclose(np.sort(kinds["noise"]), np.sort(kinds["real"]))
    first, second, *_ = tomllib.loads((QUIZZES / "11_stability.toml").read_text("utf-8"))[
        "question"
    ]
    assert key == {"A": "noise", "B": "real", "C": "shuffled"}
    assert first["right"] == "B" and "A is the noise, and C the shuffle" in second["why"]


def test_the_gap_allows_the_standard_error_of_the_next_k():
    scores = pd.DataFrame({"gap": [1, 1.2, 1.2], "gap_error": [0.1, 0.3, 0.1]}, index=[1, 2, 3])
    assert first_peak(scores) == 1


def test_wadp_counts_the_mates_that_part_and_not_the_new_ones():
    runs = iter([[0, 0, 0, 1, 1], [0, 0, 1, 1, 1], [0, 0, 0, 0, 0]])
    assert ll.wadp(noise(5, 3), lambda table: next(runs), repeats=2) == (2 / 4 + 0 / 4) / 2
