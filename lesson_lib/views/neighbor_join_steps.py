"""The steps of neighbour joining: pick a pair, share out its distance, update the matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.neighbor_join import (
    Finished,
    Joined,
    Picked,
    Start,
    Updated,
    distance_to_parent,
    q_matrix,
)
from ..algorithms.shrinking import Snapshot, Update
from .captions import Caption, Formula, number, short, term, tex
from .departures import departs, error_formula
from .marks import blank_panel, panel
from .mileage_chart import MileageChart, lit_row
from .questions import Question, choice_question, number_question
from .scenes import StepView
from .style import BLUE, HIGHLIGHT, INK, PURPLE
from .tree_steps import doubling_phase, pairs_formula
from .unrooted_trees import BranchDrawing

UPDATE = r"\frac{D_{ir} + D_{is} - D_{rs}}{2}"


def update_formula(update: Update, d_rs: float) -> Formula:
    numbers = rf"\frac{{{tex(update.d_ir)} + {term(update.d_is)} - {term(d_rs)}}}{{2}}"
    return Formula("D_{it}", UPDATE, numbers, tex(update.d_it))


class NeighborJoinSteps(StepView):
    """Steps 3t + 1 to 3t + 3 are the three parts of join t."""

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.drawing = steps, BranchDrawing(steps[-1].tree)
        self.n, self.names = self.drawing.n, self.drawing.names
        self.by_q, self.small = steps[0].rule == "q", steps[0].matrix is not None
        self.title = (
            f"Neighbour joining by least {'Q' if self.by_q else 'D'}, beside its growing tree"
        )
        self.joined_at = [step.d_rs for step in steps if isinstance(step, Picked)]

    def layout(self, figure: Figure) -> None:
        edge = 0.5 if self.n <= 6 or not self.small else 0.66
        if self.small:
            notes = 9 if self.n <= 6 else 0
            self.chart = MileageChart(
                figure, edge, [short(name) for name in self.names[: self.n]], notes
            )
        else:
            self.history = panel(figure, 0.09, edge - 0.02, xlabel="join", ylabel="D(r, s)")
            self.history.set_title("Distance of each pair joined")
            self.history.update_datalim([(0, 0), *enumerate(self.joined_at, start=1)])
            self.history.autoscale_view()
        self.ax = blank_panel(figure, edge + 0.01, 0.99, title="The tree so far")
        self.drawing.set_axes(self.ax)

    def draw(self, index: int) -> Caption:
        step, last = self.steps[index], index == len(self.steps) - 1
        made = len(self.drawing.lengths) if last else 2 * ((index + 1) // 3)
        new = min(made, 1) if last else 2 * isinstance(step, Joined)
        inner = []
        if self.small:
            nodes = self._draw_numbers(index)
            inner = [node for node in nodes if node >= self.n and (self.n <= 6 or not last)]
            if isinstance(step, Joined):
                inner.append(self._t(index))
        else:
            picked = self.joined_at[: (index + 2) // 3]
            self.history.plot(np.arange(len(picked)) + 1, picked, ".", color=BLUE, ms=4)
            self.history.plot(
                [len(picked)] * bool(picked), picked[-1:], "o", mfc=HIGHLIGHT, mec=INK, ms=11
            )
        self.drawing.draw(self.ax, made, new, inner)
        return self._caption(index)

    def _draw_numbers(self, index: int) -> tuple[int, ...]:
        step, (nodes, values) = self.steps[index], self._matrix(index)
        D, row = np.array(values), nodes.index
        lit, ringed = {}, []
        if isinstance(step, Picked | Joined):
            pair = self._pair(index)
            ringed = [(row(pair.r), row(pair.s))]
            lit = {ringed[0]: HIGHLIGHT}
        elif isinstance(step, Updated) and step.example:
            t = row(self._t(index))
            lit, ringed = lit_row(t, len(nodes)), [(t, row(step.example.i))]
        show_q = self.by_q and isinstance(step, Picked)
        self.chart.draw(
            f"{'Scores Q' if show_q else 'Distances D'}: n = {len(nodes)}",
            q_matrix(D) if show_q else D,
            [short(self.names[node]) for node in nodes],
            [INK if node < self.n else PURPLE for node in nodes],
            lit=lit,
            ringed=ringed,
            notes=[f"  R = {number(total)}" for total in D.sum(axis=1)] if self.n <= 6 else (),
        )
        return nodes

    def _caption(self, index: int) -> Caption:
        step = self.steps[index]
        if isinstance(step, Start):
            sentence = (
                f"Nothing is known yet about how the {self.n:,} leaves branch, so any pair "
                "may be neighbours."
            )
            return Caption(sentence, pairs_formula(self.n))
        if isinstance(step, Finished):
            return self._last_caption()
        pair, t = self._pair(index), self.names[self._t(index)]
        r, s = self.names[pair.r], self.names[pair.s]
        if isinstance(step, Picked):
            return self._picked_caption(pair)
        if isinstance(step, Joined):
            numbers = (
                rf"\frac{{{tex(pair.d_rs)}}}{{2}} + "
                rf"\frac{{{tex(pair.total_r)} - {term(pair.total_s)}}}{{2 ({pair.n} - 2)}}"
            )
            symbols = r"\frac{D_{rs}}{2} + \frac{R_r - R_s}{2 (n - 2)}"
            sentence = (
                f"Of the {number(pair.d_rs)} between them, r = {r} gets "
                f"{number(step.length_r)} and "
                f"s = {s} gets {number(step.length_s)}: the larger row sum R earns the "
                "longer branch."
            )
            return Caption(sentence, Formula("L_r", symbols, numbers, tex(step.length_r)))
        i, d_ir, d_is, d_it = step.example
        replaces = f"t = {t} replaces r = {r} and s = {s}."
        right = distance_to_parent(d_ir, d_is, pair.d_rs)
        if departs(d_it, right, max(abs(d_ir), abs(d_is), abs(pair.d_rs))):
            sentence = (
                f"{replaces} The matrix now puts i = {self.names[i]} at {number(d_it)} from t, but "
                f"the part that its paths to r and to s share is {number(right)}."
            )
            return Caption(sentence, error_formula("D_{it}", UPDATE, d_it, right))
        sentence = (
            f"{replaces} The paths from i = {self.names[i]} to r and to s both pass through t, so "
            "add them, take off the part beyond t, and halve."
        )
        return Caption(sentence, update_formula(step.example, pair.d_rs))

    def _picked_caption(self, pair: Picked) -> Caption:
        both = f"r = {self.names[pair.r]} and s = {self.names[pair.s]}"
        if not self.by_q:
            among = rf"\text{{the least of {pair.n * (pair.n - 1) // 2:,} distances}}"
            formula = Formula("D_{rs}", r"\min_{i < j} D_{ij}", among, tex(pair.d_rs))
            return Caption(
                f"No pair is closer than {both}, so the notes' rule picks them.", formula
            )
        q = (pair.n - 2) * pair.d_rs - pair.total_r - pair.total_s
        numbers = (
            rf"({pair.n} - 2) \cdot {term(pair.d_rs)} - {term(pair.total_r)} - {term(pair.total_s)}"
        )
        sentence = (
            f"With three nodes left every pair has the same Q and gives the same tree; take {both}."
            if pair.n == 3
            else (
                f"No Q is lower than that of {both}: they are close, given how far both are "
                "from the rest."
            )
        )
        return Caption(sentence, Formula("Q_{rs}", "(n - 2) D_{rs} - R_r - R_s", numbers, tex(q)))

    def _last_caption(self) -> Caption:
        if self.n == 1:
            return Caption("One leaf needs no branch.", pairs_formula(1))
        child, parent, length = self.drawing.tree.branches[-1]
        sentence = (
            f"Only {self.names[child]} and {self.names[parent]} are left, so one branch of "
            f"{number(length)} joins them and completes the tree."
        )
        count = 2 * self.n - 3
        return Caption(
            sentence,
            Formula(
                r"\text{branches}",
                r"2 \cdot \text{leaves} - 3",
                rf"2 \cdot {self.n} - 3",
                str(count),
            ),
        )

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Picked) and self.small:
            return self._pair_question(step, self._matrix(index))
        if not (isinstance(step, Updated) and step.example):
            return None
        pair, (i, d_ir, d_is, _) = self._pair(index), step.example
        d_it = distance_to_parent(d_ir, d_is, pair.d_rs)
        prompt = (
            f"{self.names[i]} is {number(d_ir)} from {self.names[pair.r]} and {number(d_is)} from "
            f"{self.names[pair.s]}, which are {number(pair.d_rs)} apart. How far is it "
            "from their parent?"
        )
        mistakes = [
            ((d_ir + d_is) / 2, "That mean still includes the two branches beyond the parent."),
            (d_ir + d_is - pair.d_rs, "That counts the way to the parent twice."),
            (min(d_ir, d_is), "That is the distance to the nearer child, not to the parent."),
        ]
        return number_question(prompt, d_it, "That is the part that both paths share.", mistakes)

    def _pair_question(self, pair: Picked, matrix: Snapshot) -> Question | None:
        D, row = np.array(matrix.values), matrix.nodes.index
        scores, symbol = (q_matrix(D), "Q") if self.by_q else (D, "D")
        best = scores[row(pair.r), row(pair.s)]
        mistakes = (
            (
                f"{self.names[i]} and {self.names[j]}",
                f"Their {symbol} is {number(score)}, which is not the least.",
            )
            for _, i, j in matrix.ranked_pairs()  # the closest pairs tempt most
            if not np.isclose(score := scores[row(i), row(j)], best, atol=0)
        )
        right = f"{self.names[pair.r]} and {self.names[pair.s]}"
        return choice_question(
            "Which pair joins next?", right, f"Their {symbol} is the least.", mistakes
        )

    def phase(self, index: int) -> object:
        return index and doubling_phase(self.n - (index - 1) // 3, self.n)

    def _matrix(self, index: int) -> Snapshot:
        return self.steps[index - index % 3].matrix

    def _pair(self, index: int) -> Picked:
        return self.steps[index - (index - 1) % 3]

    def _t(self, index: int) -> int:
        return self.n + (index - 1) // 3
