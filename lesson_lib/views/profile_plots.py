"""Genes as lines across the conditions, and as points."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..data.tables import Table, as_table
from ..errors import InputError
from .canvas import new_figure, picture
from .captions import short
from .marks import padded, panel
from .style import BLUE, ORANGE, cluster_colour

MARKERS = "os^Dv"


def name_conditions(ax: Axes, conditions: ArrayLike, most: int = 8) -> None:
    names = np.asarray(conditions)
    every = -(-len(names) // most)
    ax.set_xticks(range(0, len(names), every), [short(name, 9) for name in names[::every]])
    ax.set(xlim=(-0.4, len(names) - 0.6), xlabel="condition")


@picture
def profiles(table: Table, value: str = "log ratio") -> tuple[Figure, str]:
    """One line a gene. A gap breaks its line."""
    frame, figure = as_table(table), new_figure(3.2)
    ax = panel(figure, 0.09, 0.82, 0.19, 0.96, ylabel=value)
    name_conditions(ax, frame.columns)
    for i, row in enumerate(frame.to_numpy()):
        ax.plot(row, marker=MARKERS[i % 5] if len(frame) <= 9 else "", color=cluster_colour(i))
    names = [short(name) for name in frame.index[:9]]
    if len(frame) <= 9:
        ax.legend(ax.lines, names, loc="center left", bbox_to_anchor=(1, 0.5))
    shown = ", ".join(names) if len(frame) <= 9 else f"{len(frame):,} genes"
    return figure, f"Profiles of {shown} across {frame.shape[1]} conditions."


@picture
def genes_and_samples(table: Table) -> tuple[Figure, str]:
    """A small table read by rows and by columns, on the first two coordinates of each."""
    frame, figure = as_table(table, gaps=False), new_figure()
    if min(frame.shape) < 2:
        raise InputError("The table needs two genes and two samples to give points in a plane.")
    for left, points, kind, colour in (
        (0.08, frame, "Genes", BLUE),
        (0.58, frame.T, "Samples", ORANGE),
    ):
        x, y = points.to_numpy()[:, :2].T
        ax = panel(
            figure,
            left,
            left + 0.4,
            title=f"{kind} as points",
            xlim=padded(x, 0.25),
            ylim=padded(y, 0.2),
        )
        ax.set(
            xlabel=f"value for {short(points.columns[0])}",
            ylabel=f"value for {short(points.columns[1])}",
        )
        ax.scatter(x, y, 90, colour)
        for name, *place in zip(points.index[:20], x, y, strict=False):
            ax.annotate(
                short(name), (place[0], place[1]), (0, 8), textcoords="offset points", ha="center"
            )
    return figure, "Left, each row of the table as a point. Right, each column as a point."


@picture
def scatter(x: ArrayLike, y: ArrayLike, xlabel: str, ylabel: str) -> tuple[Figure, str]:
    """One quantity against another; matrices give a point for every cell."""
    figure, across, up = new_figure(3.4), np.ravel(x), np.ravel(y)
    if len(across) != len(up):
        raise InputError(f"x has {len(across)} values but y has {len(up)}.")
    ax = panel(figure, 0.25, 0.78, 0.18, 0.96, xlabel=xlabel, ylabel=ylabel)
    ax.plot(across, up, ".", color=BLUE, ms=9 if len(up) < 300 else 3)
    return figure, f"Scatter plot of {ylabel} against {xlabel}."
