"""Small drawing helpers that several views share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .style import INK


def panel(
    figure: Figure, left: float, right: float, bottom: float = 0.16, top: float = 0.9, **labels: Any
) -> Axes:
    """Axes between these fractions of the figure. A fixed layout is quick, and never jumps."""
    ax = figure.add_axes((left, bottom, right - left, top - bottom), **labels)
    for axis in (ax.xaxis, ax.yaxis):
        if isinstance(axis.get_major_locator(), MaxNLocator):
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    return ax


def blank_panel(
    figure: Figure, left: float, right: float, bottom: float = 0.02, top: float = 0.9, **labels: Any
) -> Axes:
    ax = panel(figure, left, right, bottom, top, **labels)
    ax.set_axis_off()
    return ax


def heading(ax: Axes, text: str) -> None:
    """A title that may change from frame to frame."""
    ax.text(0.5, 1.02, text, transform=ax.transAxes, ha="center", va="bottom", size=14)


def label(ax: Axes, x: float, y: float, text: str, **style: Any) -> None:
    ax.text(x, y, text, **{"ha": "center", "va": "center", **style})


def on_white(colour: str = "white") -> dict[str, Any]:
    """A box for a label that sits on a line."""
    return {"facecolor": colour, "edgecolor": "none", "pad": 1.5}


def strokes(ax: Axes, paths: ArrayLike, colour: str = INK, width: float = 2, **style: Any) -> None:
    """Many paths, shaped (path, point, xy), as one line: far quicker than one artist each."""
    points = np.asarray(paths, dtype=float)
    if points.size:
        breaks = np.full((len(points), 1, 2), np.nan)
        x, y = np.concatenate([points, breaks], axis=1).reshape(-1, 2).T
        ax.add_artist(Line2D(x, y, color=colour, linewidth=width, **style))


def boxes(left: ArrayLike, right: ArrayLike, top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    """The outlines of rectangles, for `strokes`."""
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    return np.array(corners, dtype=float).reshape(5, 2, -1).transpose(2, 0, 1)


def padded(values: Sequence[float] | np.ndarray, share: float = 0.08) -> tuple[float, float]:
    """Axis limits with a margin, even if all the values are the same."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = share * (high - low) or 0.5
    return low - margin, high + margin
