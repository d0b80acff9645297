"""The steps of a self-organising map: a net of nodes is pulled into the data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..algorithms.som import Finished, Pulled, Start, Won, grid_distances
from .captions import Caption, Formula, counted, listed, number, tex
from .marks import blank_panel, label, strokes
from .plane import Plane
from .questions import Question, choice_question
from .scenes import StepView
from .style import GREY, HIGHLIGHT, INK, cluster_colour


class SomSteps(StepView):
    title = "A self-organising map: its nodes among the genes, beside the same nodes on their grid"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.start = steps, steps[0]
        self.genes, self.shape = self.start.genes, self.start.shape
        n, m = self.genes.shape
        self.plane = Plane(self.genes, np.zeros(m), pd.RangeIndex(n), self.start.conditions)
        self.links = np.argwhere(np.triu(grid_distances(self.shape) == 1))
        self.cells = np.array(list(np.ndindex(*self.shape)))[:, ::-1]

    def layout(self, figure: Figure) -> None:
        self.plane.layout(figure, 0.08, 0.62, title="" if self.plane.m > 2 else "Among the genes")
        rows, columns = self.shape
        self.grid = blank_panel(
            figure,
            0.66,
            0.99,
            title="On the grid",
            xlim=(-0.6, columns - 0.4),
            ylim=(rows - 0.4, -0.6),
        )
        strokes(self.grid, self.cells[self.links], GREY, 2)

    def draw(self, index: int) -> Caption:
        step, plane = self.steps[index], self.plane
        at, lit = plane.place(step.nodes), np.zeros(0, int)
        for node, genes in self._coloured(step):
            plane.dots(plane.xy[genes], cluster_colour(node), plane.size)
        strokes(plane.ax, at[self.links], INK, 1.3, zorder=4)
        if isinstance(step, Won | Pulled):
            won = step if isinstance(step, Won) else self.steps[index - 1]
            lit = step.moved if isinstance(step, Pulled) else np.array([won.winner])
            plane.dots(plane.xy[won.gene], HIGHLIGHT, 20, marker="*", mec=INK, mew=1, zorder=6)
            plane.halo(at[lit], 26)
            if isinstance(step, Pulled):
                plane.moves(plane.place(won.nodes), at)
        plane.centres(at)
        size = min(26, 130 / max(self.shape))
        self.grid.plot(*self.cells[lit].T, "o", color=HIGHLIGHT, ms=1.8 * size)
        for node, (x, y) in enumerate(self.cells):
            self.grid.plot(x, y, "s", color=cluster_colour(node), ms=size)
            if size > 15:
                label(self.grid, x, y, str(node), color="white", weight="bold", size=12, zorder=4)
        return self._caption(index)

    def _coloured(self, step: object) -> list[tuple[int, np.ndarray]]:
        drawn = self.plane.drawn
        if not isinstance(step, Finished):
            return [(-1, drawn)]
        return [(node, drawn[step.node[drawn] == node]) for node in np.unique(step.node)]

    def _caption(self, index: int) -> Caption:
        step, (rows, columns), T = self.steps[index], self.shape, self.start.iterations
        if isinstance(step, Start):
            sentence = (
                "Each node starts on a random gene, so neighbours on the grid may be far "
                "apart and the net is tangled."
            )
            return Caption(
                sentence,
                Formula(
                    r"\text{nodes}",
                    r"\text{rows} \cdot \text{columns}",
                    rf"{rows} \cdot {columns}",
                    str(rows * columns),
                ),
            )
        if isinstance(step, Won):
            apart = self._distances(step)
            lowest = listed(np.sort(apart), ", ", digits=3)
            sentence = (
                f"Iteration i = {step.iteration:,} of {T:,}: the starred gene x is drawn, and "
                f"node {step.winner} is nearest to it."
            )
            return Caption(
                sentence,
                Formula("d", r"\min |x - \text{node}|", rf"\min({lowest})", tex(apart.min(), 3)),
            )
        if isinstance(step, Pulled):
            won = self.steps[index - 1]
            sentence = (
                f"Node {won.winner} moves {number(100 * step.rate, 2)}% of its way to x. The "
                f"radius on the grid is now {number(step.radius, 3)}, which takes in "
                f"{counted(len(step.moved) - 1, 'other node')}; a neighbour moves less."
            )
            numbers = (
                rf"{tex(self.start.rate)} \cdot \frac{{{T}}}{{{T} + 100 \cdot {won.iteration}}}"
            )
            return Caption(
                sentence,
                Formula(
                    r"\tau", r"\text{rate} \cdot \frac{T}{T + 100 i}", numbers, tex(step.rate, 3)
                ),
            )
        used = len(np.unique(step.node))
        sentence = (
            "Each gene joins its nearest node. Nodes that are neighbours on the grid tend to "
            "hold similar genes."
        )
        return Caption(
            sentence,
            Formula(
                r"\text{clusters}",
                r"\text{nodes} - \text{empty nodes}",
                f"{rows * columns} - {rows * columns - used}",
                str(used),
            ),
        )

    def _distances(self, won: Won) -> np.ndarray:
        return np.linalg.norm(won.nodes - self.genes[won.gene], axis=1)

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if not isinstance(step, Pulled):
            return None
        prompt = (
            f"Node {self.steps[index - 1].winner} has won, and the radius is "
            f"{number(step.radius, 3)}. How many nodes move?"
        )
        why = (
            "The winner moves, with every node within the radius of it on the grid, where a "
            "step is 1."
        )
        return choice_question(
            prompt,
            str(len(step.moved)),
            why,
            [(str(count), why) for count in (1, len(self.cells), 0, 2)],
        )

    def phase(self, index: int) -> object:
        return (index + 1) // 2
