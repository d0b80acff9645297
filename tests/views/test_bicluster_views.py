import ipywidgets
import numpy as np
import pandas as pd
import pytest

import lesson_lib as ll
from lesson_lib.algorithms.cheng_church import Masked
from lesson_lib.algorithms.node_moves import Fitting, Worst
from lesson_lib.views.canvas import Canvas
from lesson_lib.views.frames import paint_frame
from lesson_lib.views.registry import view_of
from tests.helpers import AWKWARD_NAMES, noise, parts, press, words


def gappy():
    values = noise(130, 7)
    values[::9, 2] = values[5] = np.nan
    return values


RUNS = {
    "two by two": lambda: ll.cheng_church.steps([[0, 0], [0, 4]], 0.5),
    "constant": lambda: ll.cheng_church.steps(np.ones((3, 3)), 0, 2),
    "no two by two without a gap": lambda: ll.cheng_church.steps([[1, None], [None, 1]], 1),
    "awkward names": lambda: ll.cheng_church.steps(
        pd.DataFrame(noise(8, 4), AWKWARD_NAMES), 0.2, 2
    ),
    "gaps": lambda: ll.cheng_church.steps(gappy(), 0.4, 2),
    "gaps, deletion": lambda: ll.node_deletion.steps(gappy(), 0.5, 1.5),
    "gaps, addition": lambda: ll.node_addition.steps(gappy(), [1, 2, 3], [0, 1, 3]),
    "wide and tiny": lambda: ll.node_deletion.steps(1e-20 * noise(4, 150), 3e-41, 1.2),
    "naive": lambda: ll.naive_search.steps(ll.toy_bicluster(), 0.1),
}


@pytest.mark.parametrize("name", RUNS)
def test_every_state_is_replayed_truly_and_every_kind_of_step_is_shown(name):
    steps = RUNS[name]()
    view = view_of(steps)
    for index, step in enumerate(steps):
        if hasattr(step, "H"):
            assert pytest.approx(step.H, rel=1e-9, abs=0) == view.replay.block(index).H
        if isinstance(step, Masked) and step.noise.size:
            assert np.array_equal(np.abs(view.replay.block(index).values), np.abs(step.noise))
    canvas = Canvas(view)
    for index in {type(step): index for index, step in enumerate(steps)}.values():
        frame = paint_frame(canvas, index=index)
        assert "nan" not in frame.sentence + frame.formula_html and "<math" in frame.formula_html
        assert "picked to" not in frame.sentence  # said only of a move that breaks the rule
        if index and (question := view.question(index)):
            assert "nan" not in question.prompt


def test_captions_and_questions_carry_the_steps_numbers():
    steps = ll.cheng_church.steps(ll.toy_bicluster(), 0.1)
    canvas = Canvas(view := view_of(steps))
    assert isinstance(steps[1], Worst) and view.question(1).right == "row B"
    assert canvas.paint(index=1)[1].formula.value == "8.021"
    assert view.question(2).right == "It falls"
    [inverting] = [i for i, step in enumerate(steps) if isinstance(step, Fitting)]
    caption = canvas.paint(index=inverting)[1]
    assert "Row E" in caption.sentence and "negated" in caption.sentence
    assert float(caption.formula.value) == pytest.approx(3 / 256, rel=1e-3)


def test_a_deletion_of_every_yeast_gene_has_few_phases_and_small_frames():
    stepper = ll.stepper(ll.node_deletion.steps(ll.datasets.load("tavazoie").table, 300), 2001)
    assert stepper.last > 3000 and 3 <= len(stepper.phase_ends) <= 10
    assert len(stepper.still()[0]["image/png"]) < 50_000


def test_typing_in_the_matrix_changes_h():
    explorer = ll.explore(ll.views.ResidueTerms([[1, 2, 3], [2, 3, 4], [9, 1, 2]]))
    assert "H = 4." in words(explorer)
    list(parts(explorer, ipywidgets.BoundedFloatText))[6].value = 0
    assert "H = 0." in words(explorer)


def test_picking_rows_and_columns_changes_h():
    explorer = ll.explore(ll.views.PickSubmatrix(ll.toy_bicluster()))
    for name in "B", "E", "G", "c5":
        press(explorer, name)
    assert "4 rows and 4 columns have H = 0.03516" in words(explorer)
    explorer.inputs["rows"].value = ()
    assert "at least one row" in words(explorer)
    press(explorer, "C")
    assert explorer.inputs["rows"].value == (2,) and "always scores 0" in words(explorer)


def test_the_mix_plot_counts_each_biclusters_own_conditions():
    table = noise(5, 6) * [0, 0, 0, 0, 1, 1]
    found = [ll.node_addition(table, range(5), range(4))]
    [points] = ll.views.mix_plot(table, found, list("aaabbb")).figure.axes[0].collections
    assert points.get_offsets().tolist() == [[0, 25]]
    [image] = ll.views.cluster_shares(table, found, list("xyyyy")).figure.axes[0].images
    assert image.get_array().tolist() == [[0.2], [0.8]]
    assert "Row variances: 0." in words(ll.explore(ll.views.Gallery(found)))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda found: ll.views.Gallery([]), "at least one bicluster"),
        (lambda found: ll.views.Gallery(None), "at least one bicluster"),
        (lambda found: ll.views.PickSubmatrix(noise(11, 3)), "at most 10 rows"),
        (lambda found: ll.views.ResidueTerms([[1e5, 0]]), "Rescale"),
        (lambda found: ll.views.ChanceScores([1, 2]), "by size"),
        (lambda found: ll.views.cluster_shares(noise(2, 5), found, [0, 1]), "too few"),
        (lambda found: ll.views.mix_plot(noise(7, 5), found, [0, 1, 2, 0, 0]), "two sides"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ll.InputError, match=message):
        call(ll.cheng_church(ll.toy_bicluster(), 0.1))
