"""The steps of the minimum cut: a set grows across the graph, and the graph shrinks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.sparse import csr_array

from ..algorithms.min_cut import Added, Began, Compared, Merged, Start
from ..data.tables import Floats, Ints
from .captions import Caption, Formula, counted, number, tex
from .questions import Question, choice_question, number_question
from .ranked_bars import RankedBars
from .scenes import StepView
from .style import BLUE, HIGHLIGHT, INK
from .weight_graphs import MOST_DRAWN, GraphPanel, MatrixPanel, joint_name, listed, summed


class MinCutSteps(StepView):
    title = "The graph as it is merged, beside the ties to the growing set or the cuts so far"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.names, self.weights = steps, steps[0].names, steps[0].weights
        self.n = len(self.names)
        begins = [index * isinstance(step, Began) for index, step in enumerate(steps)]
        self.began = np.maximum.accumulate(begins)  # where each step's phase begins

    def layout(self, figure: Figure) -> None:
        self.graph: GraphPanel | MatrixPanel = (
            GraphPanel(figure, 0.02, 0.54, self.names)
            if self.n <= MOST_DRAWN
            else MatrixPanel(
                figure, 0.04, 0.5, self.weights, np.argsort(self.steps[-1].best.side, kind="stable")
            )
        )
        self.bars = RankedBars(figure, 0.58, 0.98)

    def draw(self, index: int) -> Caption:
        step = self.steps[index]
        if isinstance(step, Began | Added):
            return self._growing(index)
        group = np.arange(self.n)
        if isinstance(step, Start):
            self._draw_graph("The graph", group)
            self.bars.draw("Weight of cutting off one vertex", self.names, self.weights.sum(axis=1))
            sentence = (
                "A cut divides the vertices in two, and weighs the sum of the edges between the "
                "sides. We want the lightest, without trying them all."
            )
            count = (
                f"{2 ** (self.n - 1) - 1}"
                if self.n < 30
                else rf"\text{{over }} 10^{{{int((self.n - 1) * 0.301)}}}"
            )
            return Caption(
                sentence, Formula(r"\text{cuts}", "2^{n-1} - 1", f"2^{{{self.n - 1}}} - 1", count)
            )
        self._draw_cuts(index)
        if isinstance(step, Merged):
            return self._merged(index)
        cut = step.cut if isinstance(step, Compared) else step.best
        members = listed(self.names, np.flatnonzero(cut.side))
        if isinstance(step, Compared):
            group = self.steps[self.began[index]].group
            self._draw_graph("The last vertex against the rest", group, side=cut.side)
            edges = self._merged_weights(group)[group[cut.side.argmax()]]
            verdict = (
                "the lightest so far" if step.best is cut else "no lighter than the best so far"
            )
            sentence = f"Cutting off {members} weighs {number(cut.weight)}, which is {verdict}."
        else:
            self._draw_graph("The minimum cut", group, side=cut.side)
            edges = self.weights[cut.side][:, ~cut.side]
            sentence = f"The minimum cut parts {members} from the rest. No cut weighs less."
        return Caption(
            sentence, Formula("W(C)", r"\sum_{ij \in C} w_{ij}", summed(edges), tex(cut.weight))
        )

    def _growing(self, index: int) -> Caption:
        group, order = self._set(index)
        weights, newest = self._merged_weights(group), order[-1]
        title = "The set is blue, its newest vertex yellow"
        self._draw_graph(title, group, np.isin(group, order), newest=group == newest)
        outside, ties = self._ties(weights, order[:-1] or order)
        names = [self._name(group, vertex) for vertex in outside]
        if len(order) == 1:
            self.bars.draw("Ties to the set", names, ties)
        else:
            self.bars.draw("Ties to the set, before this step", names, ties, lit=0)
        name = self._name(group, newest)
        if len(order) == 1:
            sentence = (
                f"A phase begins, with only {name} in the set. A vertex's tie is the total weight "
                "of its edges into the set."
            )
            newest = outside[0]
            symbols, edges = r"\max_v \sum_{u \in \text{set}} w_{uv}", weights[order, newest]
            return Caption(
                sentence, Formula(r"\text{tightest tie}", symbols, summed(edges), tex(ties[0]))
            )
        tie = self.steps[index].tie
        sentence = f"{name} joins the set, as no vertex had a tighter tie than its {number(tie)}."
        edges = weights[order[:-1], newest]
        return Caption(
            sentence,
            Formula(r"\text{tie}(v)", r"\sum_{u \in \text{set}} w_{uv}", summed(edges), tex(tie)),
        )

    def _merged(self, index: int) -> Caption:
        (before, order), group = self._set(index - 2), self.steps[index].group
        last_two = np.isin(before, order[-2:])
        self._draw_graph("The last two are merged", group, newest=last_two)
        one, other = (self._name(before, vertex) for vertex in order[-2:])
        sentence = (
            f"No cut that parts {one} from {other} is lighter than the one just seen, so they "
            "become one vertex, and their edges add up."
        )
        n, gone = len(order), len(order) - group.max() - 1
        sentence += f" Speed tricks make {counted(gone - 1, 'more merge')}." * int(gone > 1)
        return Caption(
            sentence,
            Formula(r"\text{vertices left}", r"n - \text{merges}", f"{n} - {gone}", str(n - gone)),
        )

    def _draw_graph(
        self, title: str, group: Ints, blue: Any = False, side: Any = None, newest: Any = False
    ) -> None:
        fills = np.where(newest, HIGHLIGHT, np.where(blue, BLUE, ["white"] * self.n)).tolist()
        fills = fills if side is None else np.where(side, INK, "white").tolist()
        if isinstance(self.graph, MatrixPanel):
            self.graph.draw(title, fills)
            return
        # A merged vertex is drawn in the place of its first member.
        places, weights = np.unique(group, return_index=True)[1], np.zeros((self.n, self.n))
        weights[np.ix_(places, places)] = self._merged_weights(group)
        names = [self._name(group, group[i]) if i in places else "" for i in range(self.n)]
        self.graph.draw(title, weights, fills, side=side, names=names)

    def _draw_cuts(self, index: int) -> None:
        cuts = [step.cut for step in self.steps[: index + 1] if isinstance(step, Compared)]
        best = next(s.best for s in self.steps[index::-1] if hasattr(s, "best"))
        cuts += [best] * all(cut is not best for cut in cuts)  # a speed trick found it
        cuts.sort(key=lambda cut: (cut.weight, cut is not best))
        names = [self._name(cut.side, True) for cut in cuts]
        self.bars.draw("The cuts so far", names, [cut.weight for cut in cuts], lit=0)

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if not isinstance(step, Added | Compared):
            return None
        group, order = self._set(index - 1)
        weights = self._merged_weights(group)
        if isinstance(step, Compared):
            slips = [
                (weights[order[-1]].max(), "That is its heaviest edge. A cut crosses all of them."),
                (weights.sum() / 2, "That is every edge. Only those that leave the vertex count."),
            ]
            prompt = f"What does it weigh to cut off {self._name(group, order[-1])}?"
            return number_question(prompt, step.cut.weight, "Add up all its edges.", slips)
        mistakes = (
            (self._name(group, vertex), f"Its tie is only {number(tie)}.")
            for vertex, tie in zip(*self._ties(weights, order), strict=True)
            if not np.isclose(tie, step.tie, atol=0)
        )
        why = f"Its tie, {number(step.tie)}, is the tightest."
        return choice_question(
            "Which vertex joins the set next?", self._name(group, step.vertex), why, mistakes
        )

    def phase(self, index: int) -> object:
        return -1 if index == len(self.steps) - 1 else self.began[index]

    def _set(self, index: int) -> tuple[Ints, list[int]]:
        first, *added = self.steps[self.began[index] : index + 1]
        return first.group, [0, *(step.vertex for step in added)]

    def _merged_weights(self, group: Ints) -> Floats:
        member = csr_array((np.ones(self.n), (group, np.arange(self.n))))
        weights = member @ (member @ self.weights).T
        np.fill_diagonal(weights, 0)
        return weights

    def _ties(self, weights: Floats, order: list[int]) -> tuple[Ints, Floats]:
        ties = weights[order].sum(axis=0)
        ranked = np.argsort(-ties, kind="stable")
        outside = ranked[~np.isin(ranked, order)]
        return outside, ties[outside]

    def _name(self, group: np.ndarray, vertex: int) -> str:
        return joint_name(self.names, np.flatnonzero(group == vertex))
