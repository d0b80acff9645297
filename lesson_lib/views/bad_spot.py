"""What one bad measurement does to a tree."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..algorithms.agglomerate import agglomerate
from ..data.tables import Table, as_table
from ..errors import check_choice, check_count
from ..measures.consensus import majority_rule
from ..measures.distances import distances
from .captions import Caption, short
from .dendrograms import Dendrogram, room_for_names
from .marks import label, on_white, panel
from .scenes import Exploration, choice, slider
from .style import HIGHLIGHT, INK, cluster_colour


class BadSpot(Exploration):
    """Add an error to the first condition of one gene of a small table. Distance is 1 - r."""

    title = "The average-linkage tree of the table, beside the tree with one value spoilt"
    height = 3.4

    def __init__(self, table: Table, gene: str | None = None, k: int = 4) -> None:
        self.frame = as_table(table)
        check_count("The number of genes", len(self.frame), 3, 14)
        self.tree = agglomerate(distances(self.frame))
        self.colours = [cluster_colour(cluster) for cluster in self.tree.cut(k=k)]
        self.genes = [str(name) for name in self.frame.index]
        gene = self.genes[0] if gene is None else gene
        check_choice("gene", gene, self.genes)
        self.controls = {
            "gene": choice("Gene", *self.genes)._replace(start=gene),
            "error": slider("Error", 0, 20, 2, 20),
        }

    def layout(self, figure: Figure) -> None:
        bottom = room_for_names(self.frame.index, self.height)
        left, self.ax = (
            panel(figure, x, x + 0.41, bottom, title=title)
            for x, title in [(0.08, "As measured"), (0.58, "With one bad spot")]
        )
        shape = Dendrogram(self.tree)
        for ax in left, self.ax:
            shape.set_axes(ax, "1 − r", names=False)
            ax.set_ylim(0, max(1.5, 1.1 * shape.y.max()))
        self._draw_tree(left, shape)

    def draw(self, gene: str, error: int) -> Caption:
        spoilt, row = self.frame.copy(), self.genes.index(gene)
        spoilt.iloc[row, 0] = np.nan_to_num(spoilt.to_numpy()[row, 0]) + error
        tree = agglomerate(distances(spoilt))
        self._draw_tree(self.ax, Dendrogram(tree), row)
        groups, same = len(self.frame) - 2, len(majority_rule([self.tree, tree]).shares) - 1
        spot = f"One of the {self.frame.size:,} values is off by {error}"
        return Caption(
            f"{spot if error else 'No value is spoilt'}. Of the {groups} groups below the root, "
            f"{same} survive."
        )

    def _draw_tree(self, ax: Axes, shape: Dendrogram, lit: int = -1) -> None:
        shape.draw(ax, 0, above=INK)
        for x, leaf in enumerate(shape.order):
            box = on_white(HIGHLIGHT if leaf == lit else "white")
            label(
                ax,
                x,
                -0.03,
                short(self.genes[leaf], 11),
                va="top",
                rotation=90,
                size=11,
                color=self.colours[leaf],
                weight="bold",
                bbox=box,
                transform=ax.get_xaxis_transform(),
            )
