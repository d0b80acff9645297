"""WADP over the number of clusters, as the noise grows."""

import numpy as np
from matplotlib.figure import Figure

from ..data.tables import Table, as_table
from ..errors import check_count
from ..measures.methods import Method
from ..measures.wadp import wadp
from .captions import Caption, fixed, number
from .marks import panel
from .scenes import Exploration, slider_over
from .style import BLUE, HIGHLIGHT, INK

KS = range(1, 9)


class Stability(Exploration):
    """`cluster(table, k)` is any clustering function. The noise is in the table's own units."""

    title = "WADP for each number of clusters"
    height = 3.2
    controls = {"noise": slider_over("Noise (sd)", [0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2], 0.5)}

    def __init__(self, table: Table, cluster: Method, repeats: int = 8) -> None:
        self.frame, self.cluster, self.repeats = as_table(table), cluster, repeats
        check_count("The number of genes", len(self.frame), KS.stop)

    def layout(self, figure: Figure) -> None:
        self.ax = panel(
            figure, 0.2, 0.85, 0.18, 0.96, xlim=(0.5, 8.5), ylim=(-0.04, 0.8), xticks=KS
        )
        self.ax.set(xlabel="k", ylabel="WADP (low is stable)")

    def draw(self, noise: float) -> Caption:
        scores = np.array(
            [wadp(self.frame, self.cluster, k, noise=noise, repeats=self.repeats) for k in KS]
        )
        self.ax.plot(KS, scores, "o-", color=BLUE, ms=9, clip_on=False)
        if not scores.any():
            return Caption(
                f"With noise of sd {number(noise)}, no pair is ever parted, so every k "
                "looks stable."
            )
        best = 1 + int(scores[1:].argmin())
        self.ax.plot(KS[best], scores[best], "o", ms=19, mfc=HIGHLIGHT, mec=INK, zorder=1)
        return Caption(
            f"With noise of sd {number(noise)}, the most stable k above 1 is {KS[best]}, "
            f"with WADP {fixed(scores[best])}."
        )
