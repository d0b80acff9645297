"""The steps of top-down clustering: a splinter group forms, and the tree grows downwards."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from ..algorithms.divide import Finished, Moved, Split, Start, Widest
from .captions import Caption, Formula, counted, number, short, tex
from .marks import boxes, strokes
from .questions import Question, choice_question
from .style import BLUE, GREY, HIGHLIGHT, INK, ORANGE
from .tree_steps import TreeSteps, doubling_phase, pairs_formula

TO_REST, TO_SPLINTER = "#A6D4F2", "#FFC98A"


class DivideSteps(TreeSteps):
    title = "DIANA: the distances beside the tree, which grows from the top"

    def __init__(self, steps: Sequence[Any]) -> None:
        super().__init__(steps)
        self.opened = [index for index, step in enumerate(steps) if isinstance(step, Widest)]
        self.begun = list(accumulate(isinstance(step, Widest) + 0 for step in steps))

    def _groups(self, index: int) -> tuple[int, list[int], list[int]]:
        """The node being split, its splinter group so far, and the rest of it."""
        node = 2 * self.n - 1 - self.begun[index]
        since = self.steps[self.opened[self.begun[index] - 1] : index + 1]
        splinter = [step.gene for step in since if isinstance(step, Moved)]
        return node, splinter, np.setdiff1d(self.shape.members(node), splinter).tolist()

    def draw(self, index: int) -> Caption:
        step = self.steps[index]
        working = not isinstance(step, Start | Finished)
        node, splinter, rest = self._groups(index) if working else (0, [], [])
        joins_left = self.n - 1 - self.begun[index] + isinstance(step, Widest | Moved)
        self._draw_tree(joins_left, splinter, rest)
        if isinstance(step, Split):
            self.shape.mark(self.ax, joins_left)
        if self.map:
            self.map.outline(self.shape.clusters(joins_left))
            if working:
                self.map.mark(node, node)
        else:
            self._draw_numbers(step, splinter, rest)
        return self._caption(step, splinter, rest)

    def _draw_tree(self, joins_left: int, splinter: list[int], rest: list[int]) -> None:
        shape, tops = self.shape, self.shape.clusters(joins_left)
        strokes(self.ax, shape.elbows[joins_left:], INK, shape.width)
        tops = tops[tops >= self.n]  # a cluster that is still whole is a block, up to its diameter
        left, right = shape.first[tops] - 0.2, shape.last[tops] + 0.2
        zero = np.zeros(len(tops))
        strokes(self.ax, boxes(left, right, shape.y[tops], zero), GREY, 1, linestyle="--")
        for genes, colour in (rest, BLUE), (splinter, ORANGE):
            marker: dict[str, Any] = {
                "marker": "|" if self.map else "o",
                "ms": 11,
                "ls": "",
                "clip_on": False,
            }
            self.ax.plot(shape.x[genes], np.zeros(len(genes)), color=colour, zorder=4, **marker)

    def _draw_numbers(self, step: object, splinter: list[int], rest: list[int]) -> None:
        lit, ringed = {}, []
        if isinstance(step, Widest):
            lit, ringed = {step.ends: HIGHLIGHT}, [step.ends]
        elif isinstance(step, Moved):
            lit = {(step.gene, other): TO_REST for other in rest}
            lit |= {(step.gene, other): TO_SPLINTER for other in splinter}
        elif isinstance(step, Split):
            lit = {(one, other): HIGHLIGHT for one in splinter for other in rest}
        colours = dict.fromkeys(rest, BLUE) | dict.fromkeys(splinter, ORANGE)
        self.chart.draw(
            "Distances (orange: splinter; blue: rest)",
            self.steps[0].distances,
            [short(name) for name in self.names[: self.n]],
            [colours.get(gene, GREY if rest else INK) for gene in range(self.n)],
            lit=lit,
            ringed=ringed,
            shaded=False,
        )

    def _caption(self, step: object, splinter: list[int], rest: list[int]) -> Caption:
        if isinstance(step, Start):
            sentence = (
                f"All {self.n:,} leaves start in one cluster, the dashed box, which is as "
                "tall as its longest distance."
            )
            return Caption(sentence, pairs_formula(self.n))
        if isinstance(step, Widest):
            one, other = (self.names[end] for end in step.ends)
            sentence = (
                f"No cluster is wider than this one of {len(rest):,}, in which {one} and {other} "
                f"are {number(step.diameter)} apart, so it splits next."
            )
            among = (
                rf"\text{{the greatest of {counted(len(rest) * (len(rest) - 1) // 2, 'distance')}}}"
            )
            return Caption(
                sentence,
                Formula(r"\text{diameter}", r"\max_{i, j} D_{ij}", among, tex(step.diameter)),
            )
        if isinstance(step, Moved):
            name, far, near = self.names[step.gene], step.to_rest, step.to_splinter
            sentence = (
                f"{name} averages {number(far)} from the rest but only {number(near)} from the "
                "splinter group, the greatest gain, so it moves over."
                if len(splinter) > 1
                else (
                    f"{name} is farthest from the others, {number(far)} on average, so it "
                    "starts the splinter group."
                )
            )
            symbols = r"\text{mean } D_{i, \text{rest}} - \text{mean } D_{i, \text{splinter}}"
            return Caption(
                sentence,
                Formula(r"\text{gain}", symbols, f"{tex(far)} - {tex(near)}", tex(far - near)),
            )
        if isinstance(step, Split):
            why = (
                "One leaf is left, and it must stay"
                if step.best_gain is None
                else f"The best gain left is {number(step.best_gain)}, which is not above 0"
            )
            sizes = f"{len(splinter)} + {len(rest)}"
            symbols = r"n_{\text{splinter}} + n_{\text{rest}}"
            formula = Formula(r"n_{\text{cluster}}", symbols, sizes, str(len(splinter) + len(rest)))
            return Caption(
                f"{why}, so the cluster splits into {len(splinter):,} and {len(rest):,}.", formula
            )
        return self.finished("splits")

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if self.map or not isinstance(step, Moved | Split):
            return None
        _, splinter, rest = self._groups(index - 1)
        if len(rest) < 2:
            return None
        D = self.steps[0].distances[rest]
        gains = D[:, rest].sum(axis=1) / (len(rest) - 1) - D[:, splinter].sum(axis=1) / max(
            len(splinter), 1
        )
        best = gains.max() if isinstance(step, Moved) else np.inf
        mistakes = [
            (self.names[rest[i]], f"Its gain is only {number(gains[i])}.")
            for i in np.argsort(-gains)
            if not np.isclose(gains[i], best, atol=0)
        ]
        if splinter:
            mistakes.insert(
                0, ("None: the cluster splits", "One leaf is still closer to the splinter group.")
            )
        prompt = (
            "Which leaf moves over next?" if splinter else "Which leaf starts the splinter group?"
        )
        if isinstance(step, Moved):
            return choice_question(prompt, self.names[step.gene], "It gains most.", mistakes)
        return choice_question(prompt, "None: the cluster splits", "No gain is above 0.", mistakes)

    def phase(self, index: int) -> object:
        return index and doubling_phase(self.begun[index] + 1, self.n)
