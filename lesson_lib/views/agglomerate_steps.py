"""The steps of bottom-up clustering: the matrix shrinks as the tree grows."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np

from ..algorithms.agglomerate import Closest, Start, Updated
from ..algorithms.linkages import ON_SQUARES
from ..algorithms.shrinking import Snapshot, Update
from .captions import Caption, Formula, counted, listed, number, short, tex
from .linkage_formulas import described, update_formula
from .marks import label, on_white
from .mileage_chart import lit_row
from .questions import Question, choice_question, number_question
from .style import HIGHLIGHT, INK, cluster_colour
from .tree_steps import TreeSteps, doubling_phase, pairs_formula


class AgglomerateSteps(TreeSteps):
    """Steps 2t + 1 and 2t + 2 are the two halves of join t."""

    def __init__(self, steps: Sequence[Any]) -> None:
        super().__init__(steps)
        self.rule = steps[0].rule
        self.rule_name, _, self.rule_does = described(self.rule)
        self.title = f"{self.rule_name}: the distances beside the growing tree"

    def draw(self, index: int) -> Caption:
        step, done = self.steps[index], min(index // 2, self.n - 1)
        self.shape.draw(self.ax, done)
        if isinstance(step, Closest):
            self.shape.mark(self.ax, done)
        if self.map:
            self.map.outline(self.shape.clusters(done))
            if isinstance(step, Closest):
                self.map.mark(step.r, step.s)
            elif isinstance(step, Updated):
                self.map.mark(self.n + done - 1, self.n + done - 1)
        else:
            self._draw_numbers(step, self._matrix(done), self.n + done - 1)

        if isinstance(step, Start):
            sentence = (
                f"Each of the {self.n:,} leaves starts as a cluster of its own, so every pair "
                "is a candidate."
            )
            return Caption(sentence, pairs_formula(self.n))
        if isinstance(step, Closest):
            return self._closest_caption(step, done)
        if isinstance(step, Updated):
            return self._update_caption(index)
        return self.finished("joins")

    def _draw_numbers(self, step: object, matrix: Snapshot, newest: int) -> None:
        lit, ringed, row = {}, [], matrix.nodes.index
        if isinstance(step, Closest):
            ringed = [(row(step.r), row(step.s))]
            lit = {ringed[0]: HIGHLIGHT}
        elif isinstance(step, Updated) and step.example:
            lit, ringed = lit_row(row(newest), self.n), [(row(newest), row(step.example.i))]
        names = [short(self.names[node]) for node in matrix.nodes]
        tones = self.shape.colour[list(matrix.nodes)]
        colours = [cluster_colour(tone) if tone >= 0 else INK for tone in tones]
        title = f"Distances: {counted(len(names), 'cluster')} left"
        self.chart.draw(title, matrix.values, names, colours, lit=lit, ringed=ringed)
        for node, name, colour in zip(matrix.nodes, names, colours, strict=True):
            if node >= self.n:
                box = on_white(
                    HIGHLIGHT if node == newest and isinstance(step, Updated) else "white"
                )
                x, y = self.shape.x[node], self.shape.y[node]
                label(self.ax, x, y, name, color=colour, size=12, weight="bold", bbox=box, zorder=4)

    def _closest_caption(self, step: Closest, done: int) -> Caption:
        height = tex(step.height)
        numbers = rf"\text{{the least of {counted(comb(self.n - done, 2), 'distance')}}}"
        if not self.map:
            lowest = listed([value for value, *_ in self._pairs(done)], ", ")
            numbers = rf"\min({lowest})"
        sentence = (
            f"No pair is closer than r = {self._name(step.r)} and s = {self._name(step.s)}, "
            f"so they join at height {number(step.height)}."
        )
        return Caption(sentence, Formula("D_{rs}", r"\min_{i < j} D_{ij}", numbers, height))

    def _update_caption(self, index: int) -> Caption:
        pair, update, t = self.steps[index - 1], self._update(index), self.n + index // 2 - 1
        sizes = self.shape.size
        if update is None:
            numbers = f"{sizes[pair.r]} + {sizes[pair.s]}"
            sentence = f"t = {self.names[t]} holds every leaf, so no distance is left to update."
            return Caption(sentence, Formula("n_t", "n_r + n_s", numbers, str(sizes[t])))
        sentence = (
            f"t = {self.names[t]} replaces its two halves. i = {self.names[update.i]} was "
            f"{number(update.d_ir)} from r = {self.names[pair.r]} and {number(update.d_is)} from "
            f"s = {self.names[pair.s]}; {self.rule_name[0].lower()}{self.rule_name[1:]} "
            f"{self.rule_does}."
        )
        counts = tuple(sizes[[pair.r, pair.s, update.i]])
        return Caption(sentence, update_formula(self.rule, update, pair.height, counts))

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Closest) and not self.map:
            mistakes = (
                (self._pair(i, j), f"They are {number(value)} apart, and a closer pair exists.")
                for value, i, j in self._pairs(index // 2)
                if not np.isclose(value, step.height, atol=0)
            )
            why = "Theirs is the least entry in the matrix."
            return choice_question(
                "Which pair joins next?", self._pair(step.r, step.s), why, mistakes
            )
        if isinstance(step, Updated) and (update := self._update(index)):
            return self._update_question(self.steps[index - 1], update)
        return None

    def _update_question(self, pair: Closest, update: Update) -> Question | None:
        both = [update.d_ir, update.d_is]
        prompt = (
            f"{self.names[update.i]} is {number(both[0])} from {self._name(pair.r)} and "
            f"{number(both[1])} from {self._name(pair.s)}. How far will it be from their union?"
        )
        mistakes = [
            (sum(both) / 2, "That is the plain mean, which ignores the clusters' sizes."),
            (min(both), "That is the smaller distance, as in single linkage."),
            (max(both), "That is the larger distance, as in complete linkage."),
        ]
        return number_question(prompt, update.d_it, f"{self.rule_name} {self.rule_does}.", mistakes)

    def phase(self, index: int) -> object:
        return index and doubling_phase(max(self.n - (index - 1) // 2, 2), self.n)

    def _plain(self, values: Any) -> Any:
        """Some rules work on squares; show them as distances, like the heights."""
        return np.sqrt(values) if self.rule in ON_SQUARES else np.asarray(values)

    def _matrix(self, done: int) -> Snapshot:
        nodes, values = self.steps[2 * done].matrix
        return Snapshot(nodes, self._plain(values))

    def _update(self, index: int) -> Update | None:
        example = self.steps[index].example
        return Update(example.i, *self._plain(example[1:])) if example else None

    def _pairs(self, done: int) -> list[tuple[float, int, int]]:
        return self._matrix(done).ranked_pairs()

    def _pair(self, i: int, j: int) -> str:
        return f"{self.names[i]} and {self.names[j]}"

    def _name(self, node: int) -> str:
        size = self.shape.size[node]
        return self.names[node] + (f" ({size:,} leaves)" if size > 1 else "")
