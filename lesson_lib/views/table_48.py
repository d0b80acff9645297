"""Table 4.8 of the lecture notes, one cell at a time: published, as printed, and extended."""

import functools

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.special import ndtr

from ..algorithms.basic_click import basic_click
from ..algorithms.click_graph import click_graph
from ..algorithms.mate_model import log_normal
from ..measures.agreement import jaccard
from ..measures.table_48 import PUBLISHED, STRUCTURES, planted
from .captions import Caption, Formula, fixed, number, tex
from .marks import label, panel, strokes
from .scenes import Exploration, choice, slider, slider_over
from .style import BLUE, GREY, INK, ORANGE


class Table48(Exploration):
    title = (
        "The weight of an edge between mates, beside the Jaccard score of three versions of CLICK"
    )
    height = 3.3
    controls = {
        "structure": choice("Clusters", *STRUCTURES),
        "t": slider_over("t", [0.6, 0.8, 1, 2, 3, 4, 6], 1),
        "run": slider("Run", 1, 5, 1, 1),
    }

    def layout(self, figure: Figure) -> None:
        self.curves = panel(figure, 0.05, 0.5, 0.18, xticks=[], yticks=[], ylabel="density")
        self.curves.set_title("An edge between mates")
        self.curves.set_xlabel("weight", labelpad=22)
        for y, text, colour in (0.92, "with the prior", ORANGE), (0.8, "without it", BLUE):
            label(
                self.curves, 1, y, text, color=colour, ha="right", transform=self.curves.transAxes
            )
        self.bars = panel(
            figure, 0.7, 0.93, 0.18, xlim=(0, 1), ylim=(2.6, -0.6), xlabel="Jaccard", title="Result"
        )
        self.bars.set_yticks(range(3), ["published", "Basic-CLICK", "our extension"])

    def draw(self, structure: str, t: float, run: int) -> Caption:
        p, literal, extended = _scores(structure, t, run)
        prior = np.log(p / (1 - p))
        self._draw_weights(prior, t)
        published = PUBLISHED.to_dict("index")[structure].get(t)
        for row, (score, colour) in enumerate(
            [(published, GREY), (literal, ORANGE), (extended, BLUE)]
        ):
            strokes(self.bars, [[(0, row), (score or 0, row)]], colour, 24, solid_capstyle="butt")
            label(
                self.bars,
                0.03 + (score or 0),
                row,
                "not given" if score is None else fixed(score),
                ha="left",
            )
        mean = prior + t**2 / 2
        sentence = (
            f"With the prior, {ndtr(-mean / t):.0%} of the edges between mates are negative "
            "(shaded). "
            f"Basic-CLICK scores {fixed(literal)}, and the extension {fixed(extended)}."
        )
        numbers = rf"\ln \frac{{{tex(p, 3)}}}{{{tex(1 - p, 3)}}} + \frac{{{tex(t)}^2}}{{2}}"
        return Caption(
            sentence,
            Formula(
                r"\text{mean weight}",
                r"\ln \frac{p}{1 - p} + \frac{t^2}{2}",
                numbers,
                f"{mean:z.2f}",
            ),
        )

    def _draw_weights(self, prior: float, t: float) -> None:
        """The evidence between mates is normal, with mean t² / 2 and standard deviation t."""
        ax, top = self.curves, 0.55 / t
        x = np.linspace(min(prior + t**2 / 2 - 3.5 * t, -t), t**2 / 2 + 3.5 * t, 200)
        ax.set(xlim=x[[0, -1]], ylim=(0, top))
        charged, free = (np.exp(log_normal(x, shift + t**2 / 2, t)) for shift in (prior, 0))
        ax.fill_between(x, charged, where=x <= 0, color=ORANGE, alpha=0.3, linewidth=0)
        for curve, colour in (charged, ORANGE), (free, BLUE):
            strokes(ax, [np.column_stack([x, curve])], colour)
        strokes(ax, [[(0, 0), (0, top)]], INK, 1)
        for tick in np.asarray(MaxNLocator(6, steps=[1, 2, 5]).tick_values(x[0], x[-1]))[1:-1]:
            label(ax, tick, -0.07 * top, number(tick), size=12)


@functools.cache
def _scores(structure: str, t: float, run: int) -> tuple[float, float, float]:
    S, truth, model = planted(structure, t, seed=run)
    return (
        model.p,
        jaccard(truth, basic_click(model.weight(S))),
        jaccard(truth, click_graph(S, model)),
    )
