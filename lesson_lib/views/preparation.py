"""A few genes on their way from ratios to standardised values."""

import numpy as np
from matplotlib.figure import Figure

from ..data.prepare import standardize
from ..data.tables import Table, as_table, refuse_genes
from .captions import Caption, Formula, short, term, tex
from .marks import padded, panel
from .profile_plots import MARKERS, name_conditions
from .scenes import Exploration, choice, slider
from .style import HIGHLIGHT, INK, PALE, cluster_colour

LESSONS = {
    "ratio": "Rises stretch far above 1; falls are squeezed below it. Say the reference reads 100.",
    "log ratio": "A doubling and a halving are now the same size, +1 and −1.",
    "centred": "Each gene's own mean is taken off, so level no longer counts.",
    "standardised": "Each gene is divided by its own spread, so only shape is left.",
}


class Preparation(Exploration):
    """`ratios` is a small table of positive ratios. The formula follows the first gene."""

    title = "Gene profiles at one stage of preparation"
    height = 3.3

    def __init__(self, ratios: Table) -> None:
        self.frame = frame = as_table(ratios, gaps=False)
        refuse_genes(
            frame,
            (frame.to_numpy() <= 0).any(axis=1),
            "has a ratio of 0 or less",
            "Pass ratios, not logs.",
        )
        logs = np.log2(frame.to_numpy())
        self.mean, self.spread = logs[0].mean(), logs[0].std()
        centred = logs - logs.mean(axis=1, keepdims=True)
        self.stages = dict(
            zip(
                LESSONS,
                [frame.to_numpy(), logs, centred, standardize(logs).to_numpy()],
                strict=True,
            )
        )
        self.controls = {
            "stage": choice("Stage", *LESSONS),
            "condition": slider("Work out condition", 1, frame.shape[1], 1, min(2, frame.shape[1])),
        }

    def layout(self, figure: Figure) -> None:
        everything = np.concatenate(list(self.stages.values()))
        self.ax = panel(figure, 0.08, 0.82, 0.19, 0.96, ylim=padded(everything), ylabel="value")
        name_conditions(self.ax, self.frame.columns)
        self.ax.axhline(0, color=PALE, lw=1)
        keys = [
            self.ax.plot([], [], marker=MARKERS[i % 5], color=cluster_colour(i))[0]
            for i in range(len(self.frame))
        ]
        self.ax.legend(
            keys, map(short, self.frame.index), loc="center left", bbox_to_anchor=(1, 0.5)
        )

    def draw(self, stage: str, condition: int) -> Caption:
        for i, row in enumerate(self.stages[stage]):
            self.ax.plot(row, marker=MARKERS[i % 5], ms=11 - 2 * (i % 4), color=cluster_colour(i))
        ratio, log, centred, z = (values[0, condition - 1] for values in self.stages.values())
        self.ax.plot(
            condition - 1,
            self.stages[stage][0, condition - 1],
            "o",
            ms=20,
            mfc=HIGHLIGHT,
            mec=INK,
            zorder=1,
        )
        formulas = {
            "ratio": Formula(
                r"\text{ratio}",
                r"\frac{\text{test}}{\text{reference}}",
                rf"\frac{{{tex(100 * ratio)}}}{{100}}",
                tex(ratio),
            ),
            "log ratio": Formula("y", r"\log_2 \text{ratio}", rf"\log_2 {tex(ratio)}", tex(log)),
            "centred": Formula(
                r"\text{centred}", r"y - \bar y", f"{tex(log)} - {term(self.mean)}", tex(centred)
            ),
            "standardised": Formula(
                "z",
                r"\frac{y - \bar y}{\text{sd}}",
                rf"\frac{{{tex(centred)}}}{{{tex(self.spread)}}}",
                tex(z),
            ),
        }
        return Caption(f"{LESSONS[stage]} The ringed value:", formulas[stage])
