"""Two overlapping modules, and what clustering over all the conditions makes of them."""

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.agglomerate import agglomerate
from ..algorithms.kmeans import kmeans
from ..data.planted import planted_modules
from ..measures.distances import distances
from .captions import Caption, Formula, fixed
from .cells import paint, signed
from .marks import blank_panel, boxes, label, strokes
from .scenes import Exploration, choice, slider
from .style import INK, ORANGE, PURPLE

COLOURS = (PURPLE, ORANGE)


class LostModules(Exploration):
    title = "A heatmap with two planted modules, beside strips that mark each module's genes"
    controls = {
        "method": choice("Rows", "as planted", "by a tree", "by k-means"),
        "k": slider("Clusters", 2, 8, 1, 3),
        "swing": slider("Swing", 0.5, 4, 0.5, 1),
    }

    def layout(self, figure: Figure) -> None:
        self.ax = blank_panel(figure, 0.05, 0.74, 0.1, 0.9)
        self.strips = blank_panel(figure, 0.76, 0.98, 0.1, 0.9, xlim=(0, 2), ylim=(100, 0))
        figure.text(0.03, 0.5, "100 genes", rotation=90, ha="center", va="center")
        figure.text(0.395, 0.04, "30 conditions", ha="center", va="center")
        figure.text(0.395, 0.95, "Log ratios: blue is below 0, red above", ha="center", va="center")
        figure.text(0.87, 0.04, "member of the module", ha="center", va="center")
        for place, name in enumerate(planted_modules().modules):
            label(self.strips, place + 0.5, -6, name, color=COLOURS[place], weight="bold")

    def draw(self, method: str, k: int, swing: float) -> Caption:
        table, modules = planted_modules(swing)
        labels, order = np.zeros(len(table), int), np.arange(len(table))
        if method == "by a tree":
            tree = agglomerate(distances(table, "pearson"), "average")
            labels, order = tree.cut(k=int(k)).to_numpy(), tree.order
        elif method == "by k-means":
            labels = kmeans(table, int(k)).labels.to_numpy()
            order = np.argsort(labels, kind="stable")
        paint(self.ax, signed(table.to_numpy()[order], max(2, swing)))
        cuts = 1 + np.flatnonzero(np.diff(labels[order]))
        strokes(self.ax, [[(0, y), (41, y)] for y in cuts.tolist()], INK, 2, clip_on=False)
        matches = []
        for place, (rows, columns) in enumerate(modules.values()):
            member = np.isin(np.arange(len(table)), rows)
            ticks = [
                [(place + 0.2, y), (place + 0.8, y)] for y in np.flatnonzero(member[order]) + 0.5
            ]
            strokes(self.strips, ticks, COLOURS[place], 2.4, solid_capstyle="butt")
            if method == "as planted":
                outline = boxes(columns.start, columns.stop, rows.start, rows.stop)
                strokes(self.ax, outline, COLOURS[place], 3, clip_on=False)
            counts = [
                (sum(member & (labels == c)), sum(member | (labels == c))) for c in set(labels)
            ]
            matches.append(max(counts, key=lambda pair: pair[0] / pair[1]))
        if method == "as planted":
            return Caption(
                "Each module is a block of 40 genes and 10 conditions, and 15 genes are in both. "
                f"Sort the rows by a tree or by k-means to see them cut into {k:.0f} clusters."
            )
        (both, either), (both2, either2) = matches
        sentence = (
            f"Black lines part the clusters. The best cluster for the cell cycle matches it with "
            f"{fixed(both / either)}, and the best for stress with {fixed(both2 / either2)}."
        )
        symbols = r"\frac{\text{genes in both}}{\text{genes in either}}"
        numbers = rf"\frac{{{both}}}{{{either}}}"
        name = r"\text{match for the cell cycle}"
        return Caption(sentence, Formula(name, symbols, numbers, fixed(both / either)))
