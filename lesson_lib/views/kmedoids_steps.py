"""The steps of PAM: a map of the genes beside what each would offer as a medoid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..algorithms.kmedoids import Added, Finished, Priced, Start, nearest_medoid
from ..algorithms.points import TIE
from ..data.tables import Floats
from .captions import Caption, Formula, number, tex
from .kmeans_steps import cost_formula
from .marks import heading, label, panel, strokes
from .plane import FEW, Plane
from .questions import Question, choice_question
from .scenes import StepView
from .style import GREY, HIGHLIGHT, INK


class KMedoidsSteps(StepView):
    title = "k-medoids: a map of the genes, beside the cost with each gene as a new medoid"

    def __init__(self, steps: Sequence[Any]) -> None:
        start, D = steps[0], steps[0].distances
        self.n, self.k = len(D), len(steps[-1].medoids)
        # A widget lives as long as its kernel, so keep what is shown and let go of the matrix.
        self.steps: list[Any] = [Start(start.medoids, start.names, np.empty(0)), *steps[1:]]
        self.labels = {}
        self.parts: dict[tuple[int, ...], np.ndarray] = {(): np.zeros(0)}
        for medoids in {step.medoids for step in steps} - {()}:
            self.labels[medoids] = labels = nearest_medoid(D, list(medoids))
            self.parts[medoids] = np.bincount(labels, D[list(medoids)].min(axis=0))
        xy, self.exact = map_of(D)
        self.plane = Plane(xy, np.zeros(2), start.names, pd.Index(["map axis 1", "map axis 2"]))
        self.names = self.plane.names

    def layout(self, figure: Figure) -> None:
        kind = "A map drawn from" if self.exact else "A rough map, projected from"
        self.plane.layout(figure, 0.08, 0.55, title=f"{kind} the distances")
        self.ax = panel(figure, 0.66, 0.97, top=0.91, ylim=(-0.1, 1.1), yticks=[])
        self.ax.set_ylabel("cost", labelpad=42)
        self.ax.set(xlim=(-0.7 - self.n / 50, self.n * 1.02 - 0.3), xlabel="gene, by row number")
        if self.n <= 16 and all(len(name) <= 1 for name in self.names):
            self.ax.set_xticks(range(self.n), self.names)
            self.ax.set_xlabel("gene")

    def draw(self, index: int) -> Caption:
        step, plane = self.steps[index], self.plane
        medoids = plane.xy[list(step.medoids)]
        plane.genes(self.labels.get(step.medoids))
        if step.medoids:
            plane.centres(medoids)
            plane.spokes(self.labels[step.medoids], medoids)
        if isinstance(step, Added):
            plane.halo(medoids[-1], 30)
            self._draw_offers("If it is added", index, step.medoids[-1])
            sentence = (
                f"Adding {self.names[step.medoids[-1]]} leaves the least cost, so it becomes "
                f"medoid {len(medoids) - 1}. Each gene belongs to its nearest medoid."
                + " The dashed line is the cost before."
                * (len(medoids) > 1)
            )
        elif isinstance(step, Priced):
            return self._draw_prices(index)
        elif isinstance(step, Start):
            heading(self.ax, "No gene is priced yet")
            if not step.medoids:
                sentence = "There are no medoids yet. The first will be the most central gene."
                formula = Formula(
                    r"\text{to choose}", r"k - \text{chosen}", f"{self.k} - 0", str(self.k)
                )
                return Caption(sentence, formula)
            plane.halo(medoids, 30)
            sentence = "The squares are the starting medoids. Each gene belongs to its nearest."
        elif isinstance(step, Finished):
            self._draw_offers("If it is swapped in", index - 1, None)
            named = ", ".join(self.names[i] for i in step.medoids[:6]) + ", …" * (self.k > 6)
            sentence = f"No single swap lowers the cost, so PAM stops. The medoids: {named}."
        else:
            swap = self.steps[index - 1]
            plane.moves(plane.xy[list(swap.medoids)], medoids)
            self._draw_offers("If it is swapped in", index - 1, swap.gene)
            sentence = (
                f"{self.names[swap.gene]} replaces {self.names[swap.medoids[swap.cluster]]}, and "
                "every gene goes to its nearest medoid. The cost falls from "
                f"{number(self._cost(index - 1))} to {number(self._cost(index))}."
            )
        return Caption(sentence, cost_formula("C", self.parts[step.medoids]))

    def _draw_prices(self, index: int) -> Caption:
        step, now = self.steps[index], self._cost(index)
        leaving, best = step.medoids[step.cluster], step.offers[step.gene]
        if self.k == self.n:
            sentence, best = "Every gene is a medoid, so there is nothing to swap.", now
        else:
            self._draw_offers("If it is swapped in", index, step.gene)
            self.plane.halo(self.plane.xy[step.gene])
            strokes(self.plane.ax, [self.plane.xy[[leaving, step.gene]]], INK, 2, linestyle=":")
            sentence = (
                f"Of {self.k * (self.n - self.k):,} possible swaps, the best brings in "
                f"{self.names[step.gene]} for {self.names[leaving]}. It would leave a cost of "
                f"{number(best)}, against {number(now)} now (the dashed line)."
            )
        change = 0 if abs(best - now) <= TIE * now else best - now
        symbols = r"C_{\text{after}} - C_{\text{now}}"
        numbers = f"{tex(best)} - {tex(now)}"
        return Caption(sentence, Formula(r"\text{change}", symbols, numbers, tex(change)))

    def _draw_offers(self, title: str, index: int, best: int | None) -> None:
        """Late offers differ by little, so each step has a scale of its own."""
        step, genes = self.steps[index], self.plane.drawn
        heading(self.ax, title)
        now = self._cost(index - isinstance(step, Added))
        seen = np.append(step.offers[np.isfinite(step.offers)], [now] if now else [])
        if not len(seen):
            return
        low, span = seen.min(), np.ptp(seen) or 1
        for y in {0, np.ptp(seen) / span}:
            where = {"transform": self.ax.get_yaxis_transform(), "ha": "right"}
            label(self.ax, -0.02, y, number(low + y * span), size=12, **where)
        marks = [(genes, GREY, 8 if self.n <= FEW else 2)]
        if best is not None:
            marks += [(np.array([best]), HIGHLIGHT, 20), (np.array([best]), INK, 8)]
        for x, colour, size in marks:
            heights = (step.offers[x] - low) / span
            self.ax.add_artist(Line2D(x, heights, color=colour, ls="", marker="o", ms=size))
        if now:
            line = [(x, (now - low) / span) for x in self.ax.get_xlim()]
            strokes(self.ax, [line], INK, 1.3, linestyle="--")

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Added | Priced) and self.n <= FEW and self.k < self.n:
            adding = isinstance(step, Added)
            best = step.medoids[-1] if isinstance(step, Added) else step.gene
            mistakes = (
                (self.names[i], f"That gene would leave a cost of {number(step.offers[i])}.")
                for i in np.argsort(step.offers)[1::2]
                if np.isfinite(step.offers[i]) and not np.isclose(step.offers[i], step.offers[best])
            )
            prompt = "Which of these " + ("is added next?" if adding else "makes the best swap?")
            why = f"It leaves the least cost, {number(step.offers[best])}."
            return choice_question(prompt, self.names[best], why, mistakes)
        if isinstance(self.steps[index - 1], Priced):
            stops = isinstance(step, Finished)
            answers = ["It makes the swap", "It stops"]
            why = f"The best swap {'does not lower' if stops else 'lowers'} the cost."
            prompt = "The best swap is marked. What does PAM do?"
            return choice_question(prompt, answers[stops], why, [(answers[not stops], why)])
        return None

    def phase(self, index: int) -> object:
        built = self.k - len(self.steps[0].medoids)
        return min(index, 1) if index <= built else 1 + (index - built + 1) // 2

    def _cost(self, index: int) -> float:
        return self.parts[self.steps[index].medoids].sum()


def map_of(D: Floats) -> tuple[Floats, bool]:
    """Points whose distances are near D, by classical scaling of up to 200 landmark genes."""
    every = -(-len(D) // 200)
    squares = D[::every] ** 2
    among = squares[:, ::every]
    squares = squares - among.mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    sizes, axes = np.linalg.eigh(-squares[:, ::every] / 2)
    xy = np.zeros((len(D), 2))
    for column, (size, axis) in enumerate(zip(sizes[:-3:-1], axes.T[::-1], strict=False)):
        if size > 1e-12 * sizes[-1]:
            along = axis @ squares / (2 * np.sqrt(size))
            xy[:, column] = along * (-1 if along[0] > 0 else 1)  # the same on any machine
    return xy, bool(np.abs(sizes[:-2]).sum() <= 1e-9 * sizes[-1])
