"""A learner's wrong function drives a stepper: the captions must not call its steps right."""

import numpy as np

from lesson_lib.problem_sets.set_10_comparing_clusterings import drive_pairs
from lesson_lib.problem_sets.set_11_stability import drive_silhouette, drive_wadp
from lesson_lib.problem_sets.set_13_cheng_church import drive_addition, drive_deletion
from lesson_lib.views.canvas import Canvas
from lesson_lib.views.registry import view_of


def told(steps, index):
    return Canvas(view_of(steps)).paint(index=index)[1]


def test_deleting_a_row_that_is_not_the_worst():
    steps = drive_deletion(lambda a: (np.zeros(len(a)), np.zeros(len(a.T))))
    assert told(steps, 1).sentence == (
        "Row A is picked to go. It scores 7.45, but row B scores 8.021."
    )
    assert view_of(steps).question(1) is view_of(steps).question(2) is None


def test_adding_rows_that_do_not_fit_and_missing_those_that_do():
    assert "But row B scores above H" in told(drive_addition(lambda *_: (0, 0)), 3).sentence
    only_c = drive_addition(lambda _, row: (0 if row[0] == 3 else 99, 99))
    assert (
        told(only_c, 3).sentence == "Row C is picked to join. But row F fits too, and is left out."
    )


def test_counting_each_pair_twice():
    steps = drive_pairs(lambda labels: sum(labels.count(x) - 1 for x in labels if x >= 0))
    caption = told(steps, 1)
    assert "holds 24" in caption.sentence and caption.formula.value == r"12 \ne 24"
    assert view_of(steps).question(1).right == "12"


def test_a_wrong_silhouette():
    steps = drive_silhouette(lambda *_: (3, 7, 4))
    values = [told(steps, index).formula.value for index in (1, 2, 3, 4)]
    assert values == [r"4.5 \ne 3", "3", r"3 \ne 7", r"0.5714 \ne 4"]


def test_a_wrong_count_of_parted_mates():
    assert "holds D = 17, but" in told(drive_wadp(lambda *_: 17), 3).sentence
