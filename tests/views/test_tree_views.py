import io
import re
from functools import partial
from html import escape

import numpy as np
import pandas as pd
import pytest
from latex2mathml.converter import convert
from matplotlib.text import Text
from PIL import Image

import lesson_lib as ll
from lesson_lib.algorithms.linkages import RULES
from lesson_lib.views.canvas import Canvas, new_figure
from lesson_lib.views.dendrograms import Dendrogram
from lesson_lib.views.registry import view_of
from lesson_lib.views.style import course_style
from tests.helpers import AWKWARD_NAMES, noise, shown, square

BUILDERS = [ll.agglomerate, ll.divide, ll.neighbor_join]


def value_of(latex):
    """Evaluate the arithmetic in a formula."""
    code = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", latex)
    code = re.sub(r"\|(.*?)\|", r"abs(\1)", code).replace(r", \ldots", "")
    code = code.replace(r"\cdot", "*").replace("^", "**").replace("\\", "")
    return eval(re.sub(r"(\d) \(", r"\1*(", code), {"min": lambda *values: min(values)})


def runs():
    D = ll.distances(noise(7, 4), "euclidean")
    yield from (
        ll.agglomerate.steps(D, rule) for rule in [*RULES, ll.LanceWilliams(0.4, 0.7, -0.1, 0.2)]
    )
    yield from (ll.neighbor_join.steps(D), ll.neighbor_join.steps(D, "nearest"), ll.divide.steps(D))


@pytest.mark.parametrize("steps", list(runs()))
def test_the_numbers_in_each_formula_give_its_value(steps):
    view = view_of(steps)
    view.layout(new_figure())
    for index in range(len(steps)):
        formula = view.draw(index).formula
        assert "\\" not in convert(formula.symbols)
        if r"\text" not in formula.numbers:
            assert value_of(formula.numbers) == pytest.approx(
                value_of(formula.value), rel=3e-3, abs=3e-3
            )


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.parametrize(
    "D",
    [
        np.zeros((1, 1)),
        1 - np.eye(2),
        np.zeros((4, 4)),
        np.zeros((8, 8)),
        1e9 * (1 - np.eye(3)),
        ll.distances(noise(15, 4)),
    ],
    ids=len,
)
@pytest.mark.filterwarnings("error")
def test_every_step_draws_at_the_edges_of_size(build, D):
    stepper = ll.stepper(build.steps(D), predict=True)
    for _ in range(2 * stepper.last):
        stepper.forward()
    assert stepper.index == stepper.last and "<math" in shown(stepper)


@pytest.mark.parametrize("build", BUILDERS)
def test_awkward_names_stay_text_in_the_stepper(build):
    stepper = ll.stepper(build.steps(square(ll.distances(noise(8, 5)).to_numpy(), AWKWARD_NAMES)))
    pages = ""
    for index in range(stepper.last + 1):
        stepper.go(index)
        pages += shown(stepper)
    assert escape("<b>&amp;") in pages and "<b>" not in pages


def test_awkward_names_stay_text_in_pictures():
    table = pd.DataFrame(noise(8, 5), index=AWKWARD_NAMES)
    D = ll.distances(table)
    views = ll.views
    for picture in (
        views.heatmap(table),
        views.profiles(table),
        views.dendrogram(ll.divide(D)),
        views.unrooted(ll.neighbor_join(D)),
    ):
        assert set(AWKWARD_NAMES) <= {
            text.get_text().strip() for text in picture.figure.findobj(Text)
        }
        picture.figure.savefig(io.BytesIO(), format="svg")


def test_a_quick_frame_looks_like_a_fresh_drawing_and_leaves_nothing_behind():
    steps = ll.agglomerate.steps(ll.distances(noise(8, 5)))
    canvas, view = Canvas(view_of(steps)), view_of(steps)
    png = canvas.paint(index=6)[0]
    canvas.paint(index=1)
    assert canvas.paint(index=6)[0] == png
    with course_style():
        view.layout(figure := new_figure())
        view.draw(6)
        figure.canvas.draw()
    pictures = Image.open(io.BytesIO(png)), Image.fromarray(np.asarray(figure.canvas.buffer_rgba()))
    quick, fresh = (np.asarray(picture.convert("L").reduce(12), float) for picture in pictures)
    assert np.abs(quick - fresh).max() < 30


def test_a_cluster_keeps_its_colour_as_it_grows():
    shape = Dendrogram(ll.agglomerate(ll.distances(noise(40, 5))))
    for node, pair in shape.children.items():
        if shape.size[node] > 2:
            assert (
                shape.colour[node] in shape.colour[pair][shape.size[pair] == shape.size[pair].max()]
            )


def test_labels_and_trees_must_match_the_table():
    table = pd.DataFrame(noise(4, 5), index=list("abcd"))
    tree = ll.agglomerate(ll.distances(table))
    with pytest.raises(ll.InputError, match="one entry for gene 'd'"):
        ll.views.dendrogram(tree, labels=pd.Series({"a": 1, "b": 1, "c": 2, "x": 2}))
    with pytest.raises(ll.InputError, match="not built on this table's genes"):
        ll.views.clustered_heatmap(table.iloc[::-1], tree)


def test_labels_may_be_a_list_or_name_more_genes_in_another_order():
    table = pd.DataFrame(noise(4, 5), index=list("abcd"))
    tree = ll.agglomerate(ll.distances(table))
    ways = list("xxyx"), pd.Series(list("xxyxx"), index=list("edcba")), list("yxxx")
    for draw in (
        partial(ll.views.dendrogram, tree),
        partial(ll.views.clustered_heatmap, table, tree),
    ):
        listed, named, other = (draw(labels=labels).png for labels in ways)
        assert listed == named != other
