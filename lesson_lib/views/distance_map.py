"""A distance matrix too large for numbers: a heatmap in the order of a tree's leaves."""

import numpy as np
from matplotlib.figure import Figure

from ..data.tables import Floats, Ints
from .dendrograms import Dendrogram
from .marks import boxes, panel, strokes
from .style import DISTANCE, HIGHLIGHT, INK, ORANGE

PIXELS = 360


class DistanceMap:
    def __init__(self, distances: Floats, shape: Dendrogram) -> None:
        sample = shape.order[np.linspace(0, shape.n - 1, min(shape.n, PIXELS)).round().astype(int)]
        self.shape, self.thumbnail = shape, distances[np.ix_(sample, sample)]

    def layout(self, figure: Figure) -> None:
        side = "leaves, in the tree's order"
        self.ax = panel(figure, 0.04, 0.34, 0.09, xlabel=side, ylabel=side, xticks=[], yticks=[])
        self.ax.set_title("Distances at the start")
        extent = (0, self.shape.n, self.shape.n, 0)
        image = self.ax.imshow(self.thumbnail, cmap=DISTANCE, extent=extent, vmin=0)
        figure.colorbar(image, panel(figure, 0.35, 0.365, 0.09))

    def outline(self, clusters: Ints) -> None:
        """A square round each cluster that is large enough to see."""
        seen = clusters[self.shape.size[clusters] > max(1, self.shape.n / 200)]
        low, high = self.shape.first[seen], self.shape.last[seen] + 1
        strokes(self.ax, boxes(low, high, low, high), ORANGE, 1.5)

    def mark(self, rows: int, columns: int) -> None:
        """Ring the distances between two nodes."""
        first, last = self.shape.first, self.shape.last
        box = boxes(first[columns], last[columns] + 1, first[rows], last[rows] + 1)
        strokes(self.ax, box, HIGHLIGHT, 7, solid_capstyle="round")
        strokes(self.ax, box, INK, 2)
