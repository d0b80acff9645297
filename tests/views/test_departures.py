"""When a learner's wrong function drives a stepper, the caption tells what the step holds."""

import numpy as np
import pytest

from lesson_lib.problem_sets import set_04_neighbor_joining as joining
from lesson_lib.problem_sets import set_06_kmeans as kmeans
from lesson_lib.problem_sets import set_07_mixtures_em as mixtures
from lesson_lib.views.canvas import Canvas
from lesson_lib.views.registry import view_of


def captions(steps):
    canvas = Canvas(view_of(steps))
    return [canvas.paint(index=index)[1] for index in range(min(len(steps), 7))]


@pytest.mark.parametrize(
    "drive, right",
    [
        (joining.drive_update, lambda d_ir, d_is, d_rs: (d_ir + d_is - d_rs) / 2),
        (kmeans.drive_move, lambda *case: kmeans.move_centres(*case).round(3)),
        (mixtures.drive_e_step, lambda *case: mixtures.e_step(*case).round(4)),
    ],
)
def test_a_right_function_has_no_error_even_if_it_rounds(drive, right):
    assert not any("error" in caption.formula.name for caption in captions(drive(right)))


def test_a_centre_away_from_its_mean():
    def medians(points, labels, k):
        return kmeans.middles(points, labels, k, lambda own: np.median(own, axis=0))

    sentence, formula = captions(kmeans.drive_move(medians))[2]
    assert "Centre 1 has gone to (7, 6), but the mean of its genes is (5.8, 5)." in sentence
    assert (formula.numbers, formula.value) == ("(7, 6) - (5.8, 5)", "(1.2, 1)")


def test_a_wrong_distance_to_the_parent():
    sentence, formula = captions(joining.drive_update(lambda a, b, _: (a + b) / 2))[3]
    assert "i = A at 10 from t" in sentence and "share is 4." in sentence
    assert (formula.numbers, formula.value) == ("10 - 4", "6")


def test_shares_that_do_not_add_up_to_one_are_shown_as_they_are():
    steps = mixtures.drive_e_step(lambda *case: mixtures.e_step(*case) / 2)
    _, shares, weights, *_ = captions(steps)
    held, bayes = map(float, shares.formula.numbers.split(" - "))
    assert held == pytest.approx(steps[1].z.max(), abs=1e-3) == pytest.approx(bayes / 2, abs=2e-3)
    j = int(weights.formula.name[-2])
    assert float(weights.formula.value) == pytest.approx(steps[2].model.weights[j], abs=1e-3)


@pytest.mark.parametrize("key", [joining, kmeans, mixtures])
def test_each_usual_mistake_draws_and_asks_to_the_end_of_its_run(key):
    [question] = [q for q in key.QUESTIONS if getattr(q, "drive", None)]
    for mistake in question.mistakes:
        try:
            steps = question.drive(mistake.gives)
        except ValueError:
            continue  # a result of the wrong shape stops the run, and `watch` says so
        canvas = Canvas(view := view_of(steps))
        for index in {*range(1, 6), len(steps) - 2, len(steps) - 1}:
            view.question(index)
            assert "nan" not in str(canvas.paint(index=index)[1]), mistake.message
