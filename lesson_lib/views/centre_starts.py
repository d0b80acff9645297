"""Where k-means starts: centres that the learner places, and centres that k-means++ draws."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..algorithms.kmeans import assign, cost, kmeans, lloyd
from ..algorithms.points import Points
from ..data.tables import Floats, Table
from ..errors import InputError, check_count
from .captions import Caption, Formula, counted, number, tex
from .kmeans_steps import cost_formula
from .marks import heading, padded
from .plane import FEW, Plane
from .scenes import Exploration, slider, slider_over
from .style import GREY, HIGHLIGHT


class PlaceCentres(Exploration):
    """Two sliders a centre. They open at the rows of `start`, of which there may be 2 to 4."""

    title = "Starting centres and their first clusters, beside where k-means ends from them"

    def __init__(self, table: Table, start: Table) -> None:
        self.k = len(start) if hasattr(start, "__len__") else 0
        if not 2 <= self.k <= 4:
            raise InputError("start must be two to four centres, as in [[1, 2], [5, 3]].")
        self.points = Points(table, self.k)
        if self.points.m != 2:
            raise InputError(
                "Centres can be placed only among two columns: pass table.iloc[:, :2]."
            )
        self.planes = Plane.of(self.points), Plane.of(self.points)
        first = self.planes[0].place(self.points.as_centres(start, self.k)).round(12)
        self.grid = [_stops(*pair) for pair in zip(self.planes[0].xy.T, first.T, strict=True)]
        self.controls = {
            f"{axis}{j}": slider_over(f"{axis} of centre {j}", self.grid[a], float(first[j, a]))
            for a, axis in enumerate("xy")
            for j in range(self.k)
        }
        self.best = kmeans(table, self.k, restarts=30).cost

    def layout(self, figure: Figure) -> None:
        corners = np.array([(stops[0], stops[-1]) for stops in self.grid]).T
        for plane, left in zip(self.planes, (0.07, 0.57), strict=True):
            plane.layout(figure, left, left + 0.42, corners)

    def draw(self, **at: float) -> Caption:
        points = self.points
        start = np.array([[at[f"x{j}"], at[f"y{j}"]] for j in range(self.k)]) - points.origin
        first = assign(points.squared_distances(start))
        last, centres, _, moves = lloyd(points, start, 300)
        states = ("Your start", first, start), ("The end", last, centres)
        for plane, (name, labels, means) in zip(self.planes, states, strict=True):
            heading(plane.ax, f"{name}: cost {number(cost(points, labels, means))}")
            plane.genes(labels)
            for mark in plane.borders, plane.centres:
                mark(plane.place(means))
            plane.spokes(labels, plane.place(means))
        parts = np.bincount(last, ((points.x - centres[last]) ** 2).sum(axis=1))
        verdict = (
            "No better clustering turned up in 30 other starts."
            if parts.sum() <= self.best * (1 + 1e-9)
            else f"It is stuck in a local optimum: another start reaches {number(self.best)}."
        )
        return Caption(
            f"k-means stops after {counted(moves, 'move')} of the centres. {verdict}",
            cost_formula("W", parts),
        )


class SpreadCentres(Exploration):
    """Each gene's chance in k-means++, with one draw a centre."""

    title = "The centres drawn so far, and a disc on each gene whose area is its chance to be next"
    height = 3.5

    def __init__(self, table: Table, k: int) -> None:
        check_count("k", k, 2, 9)
        self.points = Points(table, k + 1)  # so that some gene always has a chance
        self.plane = Plane.of(self.points)
        self.plane.size = min(self.plane.size, 5)  # or a dot would hide a small chance
        self.controls = {
            "drawn": slider("centres drawn", 1, k, 1, 1),
            "seed": slider("seed", 0, 9, 1, 0),
        }

    def layout(self, figure: Figure) -> None:
        self.plane.layout(figure, 0.2, 0.8)

    def draw(self, drawn: int, seed: int) -> Caption:
        points, plane, random = self.points, self.plane, np.random.default_rng(int(seed))
        chosen, squared = [], np.ones(points.n)
        for _ in range(int(drawn)):
            chosen.append(random.choice(points.n, p=squared / squared.sum()))
            squared = points.squared_distances(points.x[chosen]).min(axis=0)
        chance, top = squared / squared.sum(), int(squared.argmax())
        x, y = plane.xy[plane.drawn].T
        plane.ax.scatter(
            x, y, 420 * min(points.n, FEW) * chance[plane.drawn], HIGHLIGHT, ec=GREY, lw=0.6
        )
        plane.genes()
        plane.centres(plane.xy[chosen])
        sentence = (
            f"The area of a disc is that gene's chance to be drawn next. {plane.names[top]} is "
            f"farthest from the centres so far and has {chance[top]:.0%}; a uniform draw would "
            f"give it {1 / (points.n - len(chosen)):.0%}."
        )
        numbers = f"{tex(squared[top])} / {tex(squared.sum())}"
        symbols = r"d_i^2 \,/\, \sum\nolimits_l d_l^2"
        return Caption(sentence, Formula("P_i", symbols, numbers, tex(chance[top], 2)))


def _stops(values: Floats, also: Floats) -> list[float]:
    """Round numbers across the values, for a slider."""
    stops = MaxNLocator(15, steps=[1, 2, 5, 10]).tick_values(*padded(values, 0))
    return sorted({*np.round(stops, 12).tolist(), *also.tolist()})
