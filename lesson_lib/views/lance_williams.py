"""The tree that the Lance-Williams formula gives as its coefficients change."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..algorithms.agglomerate import agglomerate
from ..algorithms.linkages import LanceWilliams
from ..data.tables import Table
from ..errors import check_count
from .captions import Caption, number, short
from .dendrograms import Dendrogram, room_for_names
from .linkage_formulas import update_formula
from .marks import label, panel
from .scenes import Exploration, slider
from .style import INK, PURPLE

NAMED = {
    LanceWilliams(gamma=-0.5): "This is single linkage",
    LanceWilliams(gamma=0.5): "This is complete linkage",
    LanceWilliams(): "This is weighted linkage (WPGMA)",
    LanceWilliams(beta=-0.25): "This is the median rule's update, here on unsquared distances",
    LanceWilliams(beta=-0.5): "This is the update of neighbour joining",
}


class Coefficients(Exploration):
    title = "The tree by average linkage, beside the tree by your coefficients"
    height = 3.3
    controls = {
        "alpha_r": slider("α for r", 0.25, 0.75, 0.05, 0.5),
        "alpha_s": slider("α for s", 0.25, 0.75, 0.05, 0.5),
        "beta": slider("β", -0.5, 0.25, 0.25, 0),
        "gamma": slider("γ", -0.5, 0.5, 0.25, 0),
    }

    def __init__(self, D: Table) -> None:
        start, *_, end = agglomerate.steps(D)
        self.D = pd.DataFrame(start.distances, start.names, start.names)
        check_count("The number of leaves", len(self.D), 3, 14)
        self.average = Dendrogram(end.tree)

    def layout(self, figure: Figure) -> None:
        bottom = room_for_names(self.D.index, self.height)
        limits = (-0.1 * self.D.to_numpy().max(), 1.25 * self.D.to_numpy().max() or 1)
        left = panel(figure, 0.08, 0.49, bottom, title="Average linkage")
        self.ax = panel(figure, 0.58, 0.99, bottom, title="Your coefficients")
        for ax in left, self.ax:
            self.average.set_axes(ax, names=ax is left)
            ax.set_ylim(limits)
        self.average.draw(left, 0, above=INK)

    def draw(self, **coefficients: float) -> Caption:
        rule = LanceWilliams(**coefficients)
        _, pair, first, *_, end = agglomerate.steps(self.D, rule)
        shape = Dendrogram(end.tree)
        shape.draw(self.ax, 0, above=PURPLE)
        for x, leaf in enumerate(shape.tree.leaves):
            text = short(leaf, 11)
            label(
                self.ax,
                x,
                -0.02,
                text,
                va="top",
                size=14 if len(text) < 3 else 11,
                rotation=90 * (len(text) > 2),
                transform=self.ax.get_xaxis_transform(),
            )
        names, heights = shape.node_names(), shape.tree.linkage[:, 2]
        inverted = (
            " A later join is lower than an earlier one."
            if (np.diff(heights) < -1e-12).any()
            else ""
        )
        off = (
            " (off the chart)"
            if heights.max() > self.ax.get_ylim()[1] or heights.min() < self.ax.get_ylim()[0]
            else ""
        )
        sentence = (
            f"{NAMED.get(rule, 'This rule has no name')}; its joins are at "
            f"{', '.join(number(h, 3) for h in heights)}{off}.{inverted} "
            f"The first update, with r = {names[pair.r]}, s = {names[pair.s]} and i = "
            f"{names[first.example.i]}:"
        )
        return Caption(sentence, update_formula(rule, first.example, pair.height, (1, 1, 1)))
