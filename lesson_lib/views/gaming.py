"""Every measure of quality can be pleased by a useless clustering."""

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.agglomerate import agglomerate
from ..data.labels import Labels
from ..data.tables import Table, as_table
from ..measures.distances import distances
from ..measures.scorecard import scorecard
from .captions import Caption, counted, fixed
from .marks import label, panel, strokes
from .scenes import Exploration, slider, slider_over
from .style import BLUE, GREY, ORANGE

NAMES = {
    "H_ave": "average homogeneity (want high)",
    "H_min": "minimum homogeneity (want high)",
    "S_ave": "average separation (want low)",
    "S_max": "maximum separation (want low)",
    "Jaccard": "Jaccard (want high)",
    "Minkowski": "Minkowski (want low)",
}


class Gaming(Exploration):
    """Cut an average-linkage tree anywhere, and declare the awkward genes singletons."""

    title = "Six measures of one clustering"
    height = 3.2

    def __init__(self, table: Table, truth: Labels) -> None:
        self.frame, self.truth = as_table(table), truth
        D, n = distances(self.frame), len(self.frame)
        self.tree = agglomerate(D)
        # The genes whose tenth-nearest neighbour is farthest are the first to be set aside.
        self.loneliest = np.argsort(-np.sort(D, axis=1)[:, min(10, n - 1)], kind="stable")
        ks = [k for k in (1, 2, 3, 4, 5, 6, 8, 12, 20, 50, 100, 200, 400) if k < n] + [n]
        self.controls = {
            "k": slider_over("Clusters", ks, min(5, n)),
            "aside": slider("Singletons, %", 0, 90, 10, 0),
        }

    def layout(self, figure: Figure) -> None:
        self.ax = panel(
            figure, 0.34, 0.87, 0.18, 0.98, xlim=(-1, 2), ylim=(5.6, -0.6), xlabel="score"
        )
        self.ax.set_yticks(range(6), list(NAMES.values()))
        self.ax.axvline(0, color=GREY, lw=1)

    def draw(self, k: int, aside: int) -> Caption:
        labels = self.tree.cut(k=k)
        labels.iloc[self.loneliest[: len(labels) * aside // 100]] = -1
        scores = scorecard(self.frame, {"cut": labels}, self.truth).iloc[0]
        for row, measure in enumerate(NAMES):
            value, colour = scores[measure], BLUE if "high" in NAMES[measure] else ORANGE
            strokes(self.ax, [[(0, row), (value, row)]], colour, 16, solid_capstyle="butt")
            text = "undefined" if np.isnan(value) else fixed(value)
            label(self.ax, 1.23, row, text, ha="right", transform=self.ax.get_yaxis_transform())
        return Caption(
            f"{counted(int(scores['clusters']), 'cluster')} and "
            f"{counted(int(scores['singletons']), 'singleton')}: "
            f"average homogeneity is {fixed(scores['H_ave'])}, and Jaccard is "
            f"{fixed(scores['Jaccard'])}."
        )
