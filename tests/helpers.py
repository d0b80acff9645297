"""Inputs and checks that several test files share."""

import re
from itertools import combinations

import ipywidgets
import numpy as np
import pandas as pd
from hypothesis import strategies as st
from matplotlib.text import Text

import lesson_lib as ll

AWKWARD_NAMES = ["two words", "it's", 'say "hi"', "$x^{$", "<b>&amp;", "a_b", "(c:1,d);", "[e]"]


def square(rows, names="ABCDEFGH"):
    names = list(names)[: len(rows)]
    return pd.DataFrame(rows, index=names, columns=names, dtype=float)


def on_a_line(*points):
    return ll.distances([[point] for point in points], "euclidean")


def noise(genes, conditions, seed=0):
    return np.random.default_rng(seed).normal(size=(genes, conditions))


def groups(labels):
    """A partition of positions, whatever its numbering."""
    labels = np.asarray(labels)
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels.tolist())}


@st.composite
def tables(draw, least=2, most=12):
    """Continuous values, so there are no ties."""
    return noise(
        draw(st.integers(least, most)), draw(st.integers(3, 7)), draw(st.integers(0, 9999))
    )


@st.composite
def tied_distances(draw, least=2, most=9):
    """Small whole numbers, so ties abound."""
    n = draw(st.integers(least, most))
    D = np.zeros((n, n))
    for i, j in combinations(range(n), 2):
        D[i, j] = D[j, i] = draw(st.integers(0, 4))
    return D


def parts(widget, kind):
    if isinstance(widget, kind):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child, kind)


def press(widget, name):
    kinds = (ipywidgets.Button, ipywidgets.ToggleButton)
    [button] = [part for part in parts(widget, kinds) if part.description == name]
    if isinstance(button, ipywidgets.Button):
        button.click()
    else:
        button.value = not button.value


def shown(widget):
    return widget.screen.html.value


def words(widget):
    """What is on the screen, without its tags."""
    return re.sub(r"<[^>]*>", "", shown(widget))


def label_faults(figure, texts=None):
    """Labels that run off the figure or into each other."""
    if texts is None:
        texts = [artist for artist in figure.findobj(Text) if _is_drawn(artist)]
    boxes = [
        (text.get_text(), text.get_window_extent().padded(-2)) for text in texts if text.get_text()
    ]
    page = figure.bbox
    cut = [text for text, box in boxes if (box.min < page.min).any() or (box.max > page.max).any()]
    overlaps = [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
    return cut + overlaps


def _is_drawn(text):
    if not (text.get_visible() and text.get_text()):
        return False
    for ax in text.figure.axes:
        for axis in ax.xaxis, ax.yaxis:
            low, high = sorted(axis.get_view_interval())
            for tick in axis.majorTicks:
                if text in (tick.label1, tick.label2):
                    current = tick in axis.majorTicks[: len(axis.get_majorticklocs())]
                    return ax.axison and current and low <= tick.get_loc() <= high
    return True
