"""Turn a tree into clusters."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..algorithms.tree import Tree
from ..data.tables import Table, as_table
from ..errors import InputError, check_choice
from .canvas import new_figure, picture
from .captions import Caption, Formula, counted, number
from .dendrograms import Dendrogram, room_for_names
from .marks import label, panel, strokes
from .scenes import Exploration, slider, slider_over
from .style import GREY, INK, cluster_colour


class Cut(Exploration):
    """Cut `by` "height" or by "k"."""

    title = "A dendrogram, with the clusters below a cut in colour"

    def __init__(self, tree: Tree, by: str = "height") -> None:
        check_choice("by", by, ("height", "k"))
        if not isinstance(tree, Tree):
            raise InputError("Pass a tree, as in ll.views.Cut(ll.agglomerate(D)).")
        self.tree, self.shape = tree, Dendrogram(tree)
        heights = np.asarray(MaxNLocator(30).tick_values(0, 1.02 * self.shape.y.max() or 1))
        levels = np.round(heights[heights >= 0], 12).tolist()
        self.controls = (
            {"height": slider_over("Height", levels, levels[2 * len(levels) // 3])}
            if by == "height"
            else {"k": slider("k", 1, min(self.shape.n, 20), 1, min(self.shape.n, 2))}
        )

    def layout(self, figure: Figure) -> None:
        self.ax = panel(figure, 0.08, 0.99, room_for_names(self.tree.names), 0.97)
        self.shape.set_axes(self.ax)

    def draw(self, height: float | None = None, k: int | None = None) -> Caption:
        shape, sizes = self.shape, self.tree.cut(k, height).value_counts().tolist()
        joins = shape.n - len(sizes)
        shape.draw(self.ax, joins, above=GREY)
        if height is None:  # midway between the last join kept and the first one undone
            height = np.r_[0, self.tree.linkage[:, 2], 1.1 * shape.y.max()][
                joins : joins + 2
            ].mean()
        strokes(self.ax, [[(-1, height), (shape.n, height)]], INK, 1.5, linestyle="--")
        tops = shape.clusters(joins)
        for top in tops[shape.size[tops] >= max(2, shape.n / 25)]:
            colour, middle = (
                cluster_colour(shape.colour[top]),
                (shape.first[top] + shape.last[top]) / 2,
            )
            box = {"facecolor": "white", "edgecolor": colour, "pad": 2}
            label(
                self.ax,
                middle,
                0.06,
                str(shape.size[top]),
                bbox=box,
                transform=self.ax.get_xaxis_transform(),
            )
        listed = ", ".join(map(str, sizes[:10])) + (", …" if len(sizes) > 10 else "")
        sentence = (
            f"The cut at height {number(height, 3)} leaves {counted(len(sizes), 'cluster')}, "
            f"of size {listed}."
        )
        return Caption(
            sentence,
            Formula(
                "k", r"\text{leaves} - \text{joins kept}", f"{shape.n} - {joins}", str(len(sizes))
            ),
        )


@picture
def point_clusters(points: Table, clusterings: dict[str, pd.Series]) -> tuple[Figure, str]:
    """The same points in a plane, coloured by each of several labellings."""
    frame, figure, told = as_table(points, gaps=False), new_figure(3.2), []
    if frame.shape[1] != 2 or any(len(labels) != len(frame) for labels in clusterings.values()):
        raise InputError("points needs two columns, and each clustering one label a point.")
    share = 1 / len(clusterings)
    for place, (title, labels) in enumerate(clusterings.items()):
        ax = panel(
            figure, place * share + 0.07, (place + 1) * share - 0.01, 0.18, 0.88, title=title
        )
        ax.set(xlabel="condition 1", ylabel="condition 2")
        ax.set_aspect("equal", "datalim")
        ax.scatter(
            frame.iloc[:, 0], frame.iloc[:, 1], 28, [cluster_colour(kind) for kind in labels]
        )
        sizes = pd.Series(labels).value_counts().tolist()[:10]
        told.append(f"{title}: groups of {', '.join(map(str, sizes))}.")
    return figure, " ".join(told)
