"""CLICK's views, on the inputs that its lessons do not reach."""

import re

import numpy as np
import pandas as pd
import pytest

import lesson_lib as ll
from lesson_lib.views.canvas import Canvas, new_figure
from lesson_lib.views.frames import paint_frame
from lesson_lib.views.registry import view_of
from lesson_lib.views.style import course_style
from tests.helpers import AWKWARD_NAMES, label_faults, noise, square

MODEL = ll.MateModel(0.3, 0.7, 0.2, 0, 0.3)


def genes(n):
    table = noise(3, 12, 1)[np.arange(n) % 3] + 0.7 * noise(n, 12)
    return pd.DataFrame(table, [*AWKWARD_NAMES, *(f"YAL{i:03}W" for i in range(n))][:n])


def check(scene, **state):
    with course_style():
        scene.layout(figure := new_figure(scene.height))
        caption = scene.draw(**state)
        figure.draw_without_rendering()
        assert not label_faults(figure), state
    assert not re.search(r"\b(nan|inf)\b", str(caption))
    return caption


RUNS = {
    "min_cut": lambda S, table: ll.min_cut.steps(S.clip(lower=0).to_numpy().tolist()),
    "min_cut, named": lambda S, table: ll.min_cut.steps(S.clip(lower=0)),
    "basic_click": lambda S, table: ll.basic_click.steps(MODEL.weight(S)),
    "click": lambda S, table: ll.click.steps(table, MODEL),
    "click_graph": lambda S, table: ll.click_graph.steps(S, MODEL),
}


@pytest.mark.parametrize("n", [2, 8, 12, 120])
@pytest.mark.parametrize("run", RUNS)
def test_every_kind_of_step_is_drawn_clearly_at_every_size(run, n):
    steps = RUNS[run](ll.similarities(genes(n)), genes(n))
    view = view_of(steps)
    for index in {type(step): index for index, step in enumerate(steps)}.values():
        assert check(view, index=index).formula
    questions = [view.question(index) for index in range(1, min(len(steps), 60))]
    assert n == 2 or len(steps) == 2 or any(questions)


@pytest.mark.parametrize("n", [3, 120])
def test_the_fit_is_drawn_at_every_size(n):
    steps = ll.fit_mate_model.steps(ll.similarities(genes(n)))
    for index in 0, 1, 2, 3, len(steps) - 1:
        check(view_of(steps), index=index)


def test_the_stepper_replays_click_to_the_same_clusters():
    S = ll.similarities(table := ll.datasets.load("spellman").table.iloc[::8].fillna(0))
    for steps in (
        ll.click.steps(table),
        ll.click.steps(table, threshold=0),
        ll.click_graph.steps(S, MODEL),
    ):
        assert ll.jaccard(view_of(steps).last, steps[-1].labels) == 1


def test_a_chosen_cut_shows_its_weight_with_and_without_negative_edges():
    view = ll.views.ChooseCut(square([[0, 4, 3], [4, 0, -2], [3, -2, 0]]))
    ticks = {"v0": False, "v1": True, "v2": False}
    assert check(view, dropped=False, **ticks).formula[2:] == ("4 - 2", "2")
    assert check(view, dropped=True, **ticks).formula.value == "4"
    assert "each side" in check(view, dropped=False, **dict.fromkeys(ticks, True)).sentence


def test_a_small_graph_has_each_weight_written_once():
    [ax] = ll.views.weight_graph(square([[0, 4, 0], [4, 0, -2], [0, -2, 0]])).figure.axes
    assert [text.get_text() for text in ax.texts if text.get_text()] == ["4", "−2", "A", "B", "C"]


def test_the_weight_controls_show_erratum_4_and_its_repair():
    view = ll.views.Weights(ll.similarities(genes(40)))
    narrow = {"p": 0.5, "mu_t": 0.6, "sigma_t": 0.1, "mu_f": 0, "sigma_f": 0.3}
    assert [check(view, hold=hold, **narrow).formula.value for hold in (False, True)] == [
        "-1.35",
        "3.35",
    ]


def test_the_weight_controls_start_near_a_given_model():
    view = ll.views.Weights(ll.similarities(genes(9)), ll.MateModel(0.51, 0.6, 0.02, 0, 0.3))
    assert [control.start for control in view.controls.values()] == [0.5, 0.6, 0.1, False, 0, 0.3]


@pytest.mark.parametrize("known", [np.arange(90) % 3, np.arange(90) % 20 - 1, [-1] * 90])
def test_the_stages_take_any_known_classes(known):
    for table in genes(90), noise(90, 12):
        view = ll.views.ClickStages(table, known)
        check(view, **{name: name != "screening" for name in view.controls})
        assert paint_frame(Canvas(view), **dict.fromkeys(view.controls, True)).png


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: ll.views.Weights(np.eye(2), 0.5), "must be an ll.MateModel"),
        (lambda: ll.views.ChooseCut(np.ones((9, 9))), "2 to 8 vertices"),
        (lambda: ll.views.Weights(square([[0, 7], [7, 0]])), "'A' and 'B'.*ll.similarities"),
        (lambda: ll.views.mate_histograms(np.eye(4), None), "which genes are mates"),
    ],
)
def test_bad_input_names_the_remedy(call, message):
    with pytest.raises(ll.InputError, match=message):
        call()
