"""The look that every picture shares: large type, and no red against green."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib

BLUE, ORANGE, PURPLE = "#0072B2", "#D97900", "#7B3294"
INK, GREY, PALE = "#1A1A1A", "#808080", "#D4D4D4"
HIGHLIGHT = "#FFE066"  # behind whatever has just changed
CLUSTERS = (BLUE, ORANGE, "#009E73", "#CC79A7", PURPLE, "#56B4E9", "#7A5C2E", "#B5A900", "#253A6B")
EXPRESSION = "RdBu_r"  # blue is low, white is 0, red is high
DISTANCE = "Blues_r"  # dark is close
GAP = "#707070"

SETTINGS: dict[Any, Any] = {
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "white",
    "axes.grid": False,
    "figure.facecolor": "white",
    "text.color": INK,
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "legend.fontsize": 12,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "image.aspect": "auto",
    "image.interpolation": "nearest",
    "text.parse_math": False,  # a gene's name may hold a dollar sign
}

# The kernel may run widget callbacks on a second thread, and Matplotlib is not thread-safe.
_drawing = threading.RLock()


@contextmanager
def course_style() -> Iterator[None]:
    with _drawing, matplotlib.rc_context(SETTINGS):
        yield


def cluster_colour(label: int) -> str:
    """Singletons, labelled -1, are grey."""
    return GREY if label < 0 else CLUSTERS[label % len(CLUSTERS)]
