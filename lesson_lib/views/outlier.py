"""What one wild gene does to k-means and to k-medoids."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..algorithms.kmeans import kmeans
from ..algorithms.kmedoids import kmedoids
from ..algorithms.points import Points
from ..data.tables import Table, as_table
from ..errors import InputError
from ..measures.distances import distances
from .captions import Caption, Formula, number, tex
from .marks import heading
from .plane import Plane
from .scenes import Exploration, slider_over


class Outlier(Exploration):
    """The last gene of a two-column table is pushed to the right, by a slider."""

    title = "The same genes under k-means and k-medoids, as one of them is pushed away"
    height = 3.0

    def __init__(self, table: Table, k: int) -> None:
        self.table, self.k = as_table(table, gaps=False), k
        if self.table.shape[1] != 2 or len(self.table) > 1000:
            raise InputError("This picture takes two columns and up to 1,000 genes.")
        self.first = kmeans(table, k)
        stride = float(f"{np.ptp(self.table.iloc[:, 0]) / 12 or 1:.1g}")
        self.pushes = [float(f"{stride * i:.3g}") for i in range(11)]
        self.controls = {"push": slider_over("error added", self.pushes, self.pushes[8])}
        self.planes = [Plane.of(Points(table, k)) for _ in range(2)]

    def layout(self, figure: Figure) -> None:
        for plane, left in zip(self.planes, (0.07, 0.57), strict=True):
            plane.xy = self._pushed(self.pushes[-1])
            plane.layout(figure, left, left + 0.42)
            plane.named = {plane.n - 1: (1, 1)}

    def draw(self, push: float) -> Caption:
        xy = self._pushed(push)
        means, medoids = kmeans(xy, self.k), kmedoids(distances(xy, "euclidean"), self.k)
        fits = {
            "k-means": (means.labels, means.centroids.to_numpy()),
            "k-medoids": (medoids.labels, xy[medoids.medoids]),
        }
        told = []
        for plane, (name, (found, centres)) in zip(self.planes, fits.items(), strict=True):
            labels, order = pd.factorize(found)  # by first gene, so that colours stay put
            plane.xy, centres = xy, centres[order]
            heading(plane.ax, name)
            plane.halo(xy[-1])
            plane.genes(labels)
            plane.spokes(labels, centres)
            plane.centres(centres)
            alone, own = (labels == labels[-1]).sum() == 1, centres[labels[-1]]
            where = f"its centre is at {number(own[0], 3)}"
            told.append(f"Under {name} {'it takes a whole cluster' if alone else where}.")
        d = float(np.hypot(*(xy[-1] - self.first.centroids.iloc[self.first.labels.iloc[-1]])))
        sentence = f"{plane.names[-1]} is at {number(xy[-1, 0])} across. {' '.join(told)}"
        name = r"\text{what k-means would pay to keep its old centre}"
        return Caption(sentence, Formula(name, "d^2", f"{tex(d, 3)}^2", tex(d * d, 3)))

    def _pushed(self, push: float) -> np.ndarray:
        xy = self.table.to_numpy(copy=True)
        xy[-1, 0] += push
        return xy
