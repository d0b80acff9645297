import re
from pathlib import Path

import kmedoids
import numpy as np
import pytest
from hypothesis import assume, given

import lesson_lib as ll
from lesson_lib.algorithms.kmedoids import Priced, cost
from tests.benchmarks.timing import expression_like
from tests.helpers import groups, noise, on_a_line, square, tied_distances


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "pearson"])
@pytest.mark.parametrize("genes, k", [(20, 1), (40, 3), (150, 8), (400, 12)])
@pytest.mark.parametrize("seed", range(2))
def test_agrees_with_the_kmedoids_package(metric, genes, k, seed):
    D = ll.distances(expression_like(genes, 6, seed=seed), metric).to_numpy()
    for ours, theirs in (
        (ll.kmedoids(D, k), kmedoids.pam(D, k, init="build")),
        (ll.kmedoids(D, k, range(k)), kmedoids.pam(D, np.arange(k))),
    ):
        assert ours.cost == pytest.approx(theirs.loss)
        assert groups(ours.labels) == groups(theirs.labels)


def check_prices(D, steps):
    for step in steps:
        if isinstance(step, Priced):
            kept = [[m for m in step.medoids if m != out] for out in step.medoids]
            for gene in set(range(len(D))) - set(step.medoids):
                best = min(cost(D, [*others, gene]) for others in kept)
                assert step.offers[gene] == pytest.approx(best, rel=1e-9)


@given(tied_distances(least=4))
def test_every_swap_is_priced_as_if_tried_even_with_ties(D):
    assume(ll.kmedoids(D, 1).cost > 0 and len(np.unique(D, axis=0)) == len(D))
    check_prices(D, ll.kmedoids.steps(D, 3, "random"))


@pytest.mark.parametrize("start", [None, "random"])
def test_a_far_outlier_does_not_blur_the_prices(start):
    D = ll.distances(np.vstack([noise(120, 3), [1e15, 0, 0]]), "euclidean").to_numpy()
    check_prices(D, ll.kmedoids.steps(D, 7, start))


@pytest.mark.parametrize("scale", [1e-6, 1e6, 0.1])
def test_units_do_not_matter_even_with_ties(scale):
    D = ll.distances(noise(60, 2).round(), "manhattan")
    assert ll.kmedoids(D * scale, 5).labels.equals(ll.kmedoids(D, 5).labels)


def test_medoids_are_named_and_the_input_is_untouched():
    D = square(on_a_line(0, 1, 2, 10, 11, 12).to_numpy())
    before, fit = D.copy(), ll.kmedoids(D, 2, ["A", "B"])
    assert sorted(fit.medoids) == ["B", "E"] and fit.cost == 4
    assert fit.labels[fit.medoids].tolist() == [0, 1] and D.equals(before)
    assert ll.kmedoids(D, 6).cost == 0


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"D": on_a_line(1, 1, 1, 5), "k": 3}, "k of at most 2"),
        ({"D": np.zeros((3, 3))}, "k of at most 1"),
        ({"D": noise(5, 3)}, "ll.distances"),
        ({"D": [[0, None], [None, 0]]}, "finite distance"),
        ({"k": 4}, "from 1 to 3"),
        ({"start": [0]}, "2 different row names"),
        ({"start": [[0, 1], [1, 2]]}, "2 different row names"),
        ({"start": [0, 0]}, "repeated"),
        ({"start": [0, "x"]}, "'x' is unknown"),
        ({"start": "build"}, "'random'"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_the_remedy(arguments, message):
    with pytest.raises(ll.InputError, match=message):
        ll.kmedoids(**{"D": on_a_line(0, 1, 5), "k": 2, **arguments})


def test_erratum_26_the_lesson_spells_medoid_rightly():
    lesson = (Path(__file__).parents[2] / "lectures" / "06_kmeans.ipynb").read_text("utf-8")
    assert set(re.findall(r"med[io]+d", lesson.lower())) == {"medoid"}
