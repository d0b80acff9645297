"""What the steppers of rooted trees share: the distances on the left, the tree on the right."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matplotlib.figure import Figure

from ..algorithms.shrinking import SMALL
from .captions import Caption, Formula, short
from .dendrograms import Dendrogram, room_for_names
from .distance_map import DistanceMap
from .marks import panel
from .mileage_chart import MileageChart
from .scenes import StepView


class TreeSteps(StepView):
    @abstractmethod
    def __init__(self, steps: Sequence[Any]) -> None:
        start, self.shape = steps[0], Dendrogram(steps[-1].tree)
        self.n, self.names = self.shape.n, self.shape.node_names()
        self.map = DistanceMap(start.distances, self.shape) if self.n > SMALL else None
        # A widget lives as long as its kernel, so let go of a large matrix.
        self.steps = [replace(start, distances=None) if self.map else start, *steps[1:]]

    def layout(self, figure: Figure) -> None:
        if self.map:
            self.map.layout(figure)
            edge = 0.43
        else:
            edge = 0.5 if self.n <= 6 else 0.6
            self.chart = MileageChart(figure, edge, [short(name) for name in self.names[: self.n]])
        self.ax = panel(figure, edge + 0.085, 0.99, room_for_names(self.shape.tree.names))
        self.ax.set_title("The tree so far")
        self.shape.set_axes(self.ax)

    def finished(self, moves: str) -> Caption:
        formula = Formula(rf"\text{{{moves}}}", "n - 1", f"{self.n} - 1", str(self.n - 1))
        sentence = (
            f"The tree is complete. Its {moves} are nested, so a cut at any height gives clusters."
        )
        return Caption(sentence, formula)


def pairs_formula(n: int) -> Formula:
    numbers = rf"\frac{{{n} \cdot {n - 1}}}{{2}}"
    return Formula(r"\text{pairs}", r"\frac{n (n - 1)}{2}", numbers, str(n * (n - 1) // 2))


def doubling_phase(clusters: int, leaves: int) -> int:
    """In a small run each join is a phase; in a long one, each doubling of the clusters."""
    return clusters if leaves <= SMALL else (clusters - 1).bit_length()
