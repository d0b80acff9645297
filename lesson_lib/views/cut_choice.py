"""Pick a cut of a small graph, and see its weight as the log-odds of Theorem 4.1."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..data.matrices import as_similarities
from ..data.tables import Table
from ..errors import InputError
from .canvas import new_figure, picture
from .captions import Caption, Formula, counted, number, short, tex
from .marks import padded, panel
from .scenes import Exploration, switch
from .style import BLUE, GREY, HIGHLIGHT, INK, ORANGE
from .weight_graphs import GraphPanel, listed, summed

MOST_VERTICES = 8


@picture
def weight_graph(W: Table) -> tuple[Figure, str]:
    """A small graph, with its weights written on the edges."""
    (weights, names), figure = _small_graph(W, "weight_graph"), new_figure(2.8)
    GraphPanel(figure, 0.25, 0.75, names).draw("", weights, ["white"] * len(names))
    return figure, f"A graph of {len(names)} vertices. Negative edges are dashed."


def _small_graph(W: Table, caller: str) -> tuple[np.ndarray, pd.Index]:
    weights, names = as_similarities(W, caller, 2_000, "weight")
    if not 2 <= len(names) <= MOST_VERTICES:
        raise InputError(f"{caller} has room for 2 to {MOST_VERTICES} vertices; got {len(names)}.")
    return weights, names


class ChooseCut(Exploration):
    title = "A graph with the chosen cut lit, beside the weights of all its cuts"
    height = 3.5

    def __init__(self, W: Table) -> None:
        self.weights, self.names = _small_graph(W, "ChooseCut")
        n = len(self.names)
        self.sides = np.array(list(product([False, True], repeat=n))[1 : 2 ** (n - 1)])
        self.controls = {f"v{i}": switch(short(name), i == 0) for i, name in enumerate(self.names)}
        self.controls["dropped"] = switch("Drop the negative edges")

    def layout(self, figure: Figure) -> None:
        self.graph = GraphPanel(figure, 0.02, 0.52, self.names)
        both = [0, *self._cuts(self.weights), *self._cuts(self.weights.clip(0))]
        self.ax = panel(figure, 0.63, 0.98, 0.1, title="Every cut", ylim=padded(both), xticks=[])
        self.ax.set(xlim=(-1, len(self.sides)), xlabel="Cuts, lightest first", ylabel="Weight W(C)")
        self.ax.axhline(0, color=GREY, linewidth=1)

    def draw(self, dropped: bool, **ticked: bool) -> Caption:
        side = np.array([ticked[f"v{i}"] for i in range(len(self.names))])
        weights = self.weights.clip(0) if dropped else self.weights
        fills = np.where(side, INK, "white").tolist()
        self.graph.draw("Ticked vertices against the rest", weights, fills, side=side)
        cuts = self._cuts(weights)
        rank = np.argsort(cuts, kind="stable").argsort()
        for colour, these in (BLUE, cuts > 0), (ORANGE, cuts <= 0):
            self.ax.plot(rank[these], cuts[these], "o", color=colour, markersize=6)
        edges = weights[side][:, ~side]
        weight = edges.sum()
        formula = Formula(
            "W(C)", r"\ln \frac{\Pr(H_1 \mid C)}{\Pr(H_0 \mid C)}", summed(edges), tex(weight)
        )
        if not edges.size:
            return Caption("A cut needs a vertex on each side. Tick some, but not all.")
        chosen = (self.sides == (side != side[0])).all(axis=1)
        self.ax.plot(
            rank[chosen], cuts[chosen], "o", color=HIGHLIGHT, mec=INK, markersize=15, zorder=1.9
        )
        lighter = int((cuts < weight - 1e-9 * np.abs(cuts).max()).sum())
        place = (
            f"You can find {counted(lighter, 'lighter cut')}." if lighter else "No cut is lighter."
        )
        if dropped:
            real = self.weights[side][:, ~side].sum()
            sentence = (
                f"The positive edges across this cut weigh {number(weight)}. {place} With the "
                f"negative edges back it weighs {number(real)}."
            )
            return Caption(
                sentence,
                formula._replace(symbols=r"\sum_{ij \in C} \max(w_{ij}, 0)", name="W^+(C)"),
            )
        odds = number(np.exp(abs(weight)), 3) if abs(weight) < 700 else "vastly many"
        likelier, other = ("mates", "non-mates")[:: 1 if weight > 0 else -1]
        sentence = (
            f'Between {listed(self.names, np.flatnonzero(side))} and the rest, "all {likelier}" is '
            f'{odds} times as likely as "all {other}". {place}'
        )
        return Caption(sentence, formula)

    def _cuts(self, weights: np.ndarray) -> np.ndarray:
        return ((self.sides @ weights) * ~self.sides).sum(axis=1)
