"""CLICK's five parameters, with the densities, the weight and the graph that they give."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.mate_model import MateModel
from ..algorithms.tally import all_pairs
from ..data.matrices import as_similarities
from ..data.tables import Table, first_true, quoted
from ..errors import InputError
from .captions import Caption, Formula, fixed, term, tex
from .marks import panel
from .mate_curves import add_key, draw_curves
from .scenes import Control, Exploration, slider, switch
from .style import GREY, INK
from .weight_graphs import MOST_DRAWN, GraphPanel

GRID = np.linspace(-1, 1, 201)
EXAMPLE = MateModel(p=0.2, mu_t=0.7, sigma_t=0.2, mu_f=0, sigma_f=0.2)


def _slider(name: str, low: float, high: float, start: float) -> Control:
    """It starts at the value nearest to `start` that it has."""
    control = slider(name, low, high, 0.05, start)
    return control._replace(start=min(control.options, key=lambda value: abs(value - start)))


class Weights(Exploration):
    title = "The scaled densities, the weight at each similarity, and the graph of positive weights"
    height = 3.4

    def __init__(self, S: Table, model: MateModel = EXAMPLE) -> None:
        """The sliders start as near to `model` as they can."""
        if not isinstance(model, MateModel):
            raise InputError("model must be an ll.MateModel, from which the sliders start.")
        self.controls = {
            "p": _slider("p", 0.05, 0.95, model.p),
            "mu_t": _slider("μT", 0.35, 0.9, model.mu_t),
            "sigma_t": _slider("σT", 0.1, 0.4, model.sigma_t),
            "hold": switch("Hold the weight past its turning point"),
            "mu_f": _slider("μF", -0.3, 0.3, model.mu_f),
            "sigma_f": _slider("σF", 0.1, 0.4, model.sigma_f),
        }
        self.S, self.names = as_similarities(S, "Weights", 2_000)
        if np.abs(self.S).max() > 1 + 1e-6:
            pair = " and ".join(
                quoted(self.names[i]) for i in first_true(np.abs(self.S) > 1 + 1e-6)
            )
            raise InputError(
                f"These controls suit correlations, but {pair} score outside -1 to 1. "
                "Pass ll.similarities(table)."
            )
        self.pairs = all_pairs(self.S)

    def layout(self, figure: Figure) -> None:
        common: dict[str, Any] = {"xlim": (-1, 1), "xlabel": "Similarity S", "xticks": [-1, 0, 1]}
        self.curves = panel(
            figure, 0.06, 0.3, 0.17, ylim=(0, 4), ylabel="Density × share", **common
        )
        self.weight = panel(figure, 0.39, 0.62, 0.17, ylim=(-15, 15), title="Weight w", **common)
        self.weight.axhline(0, color=GREY, linewidth=1)
        add_key(self.curves)
        # A large graph shows evenly spaced genes; the sentence counts every pair.
        self.shown = np.linspace(0, len(self.S) - 1, min(len(self.S), MOST_DRAWN)).astype(int)
        self.graph = GraphPanel(figure, 0.64, 1, self.names[self.shown])

    def draw(self, hold: bool, **parameters: float) -> Caption:
        model = MateModel(**parameters)
        draw_curves(self.curves, model, scaled=True)
        curve = model.weight(GRID, hold)
        self.weight.plot(GRID, curve, color=INK, linewidth=2.5)
        turns = GRID[1:][np.diff(curve > 0)]
        for ax in self.curves, self.weight:
            ax.vlines(turns, *ax.get_ylim(), colors=GREY, linestyles=":")
        weights = model.weight(self.S[np.ix_(self.shown, self.shown)], hold).clip(0)
        title = "Positive edges" + f" among {MOST_DRAWN}" * (len(self.S) > MOST_DRAWN)
        self.graph.draw(title, weights, ["white"] * len(weights))

        positive, crossing = (model.weight(self.pairs, hold) > 0).sum(), model.crossing()
        sentence = f"{positive:,} of the {len(self.pairs):,} pairs have a positive weight."
        if abs(crossing) < 1:
            sentence += f" The weight rises through 0 at S = {fixed(crossing)}."
        if hold and not abs(model.turning_point) < 1:
            sentence += " It does not turn between −1 and 1, so there is nothing to hold."
        if curve[-1] < 0 < curve.max():
            sentence += " It then turns down, and identical profiles count as non-mates."
        if curve[0] > 0 > curve.min():
            sentence += " It also turns up on the left, and opposite profiles count as mates."
        numbers = f"{tex(model.prior, 3)} + {term(model.evidence(1, hold), 3)}"
        return Caption(
            sentence, Formula("w(1)", r"\text{prior} + \text{evidence}", numbers, tex(curve[-1], 3))
        )
