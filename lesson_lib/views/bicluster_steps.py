"""The steps of a bicluster search: the residues and their bars, beside the course of H."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.cheng_church import Masked, Restarted, Unmasked
from ..algorithms.node_moves import Best, Bulk, Finished, Fitting, Move, Scored, Worst, single_moves
from ..algorithms.submatrix import COLUMNS, ROWS, Submatrix
from ..data.tables import Floats, Ints
from ..measures.residues import rounding
from .bicluster_replay import Replay
from .captions import Caption, Formula, counted, listed, number, short, tex
from .marks import label, panel, strokes
from .questions import Question, choice_question
from .residue_board import ResidueBoard, h_formula
from .scenes import StepView
from .style import BLUE, ORANGE, PURPLE

NOUN = ("row", "column")


class BiclusterSteps(StepView):
    title = "A submatrix with its residues and the score of each row and column, beside H so far"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.frame, self.delta = steps, steps[0].frame, steps[0].delta
        self.replay, self.board = Replay(steps), ResidueBoard(self.frame, steps[0].block)
        self.top = max(np.nanmax(self.replay.H), self.delta or 0) or 1
        # Masks raise H so far that a plain scale would hide what happens near delta.
        self.logarithmic = bool(self.delta) and 10 * self.delta < self.top < 1e6 * self.delta

    def layout(self, figure: Figure) -> None:
        self.board.layout(figure, 0, 0.71)
        self.ax = ax = panel(figure, 0.79, 0.97, 0.16, 0.88, xlim=(-0.05, 1.05), xticks=[])
        ax.set_xlabel("moves", labelpad=16)
        figure.text(
            0.885,
            0.955,
            "H, log scale" if self.logarithmic else "H",
            ha="center",
            va="center",
            size=14,
        )
        if self.logarithmic:
            low, high = np.log10([self.delta / 4, 1.3 * self.top])
            powers = np.arange(np.ceil(low), high)
            ax.set_yticks(powers, [number(10**power) for power in powers])
            ax.set_ylim(low, high)
        else:
            ax.set_ylim(-0.03 * self.top, 1.08 * self.top)
            ax.yaxis.set_major_formatter(lambda value, _: number(value, 3))
        if self.delta is not None:
            y = float(self._height(np.array(self.delta)))
            strokes(ax, [[(-1, y), (2, y)]], PURPLE, 1.5, linestyle="--")
            label(ax, 1.07, y, "δ", ha="left", color=PURPLE, size=15)

    def draw(self, index: int) -> Caption:
        step = self.steps[index]
        shown = self._result_index() if isinstance(step, Finished) else index
        block, move = self.replay.block(shown), step if isinstance(step, Move) else None
        line = ("αH", step.alpha * block.H) if isinstance(step, Bulk) else None
        self.board.draw(block, move, self.replay.invented(shown), line)
        self._draw_trace(shown)
        if move:
            return self._move_caption(move, block)
        return Caption(self._sentence(index, block), h_formula(block))

    def _result_index(self) -> int:
        """The last step that shows the first bicluster found."""
        kept = (i for i, step in enumerate(self.steps) if isinstance(step, Masked) and step.kept)
        return next(kept, len(self.steps) - 1) - 1

    def _height(self, H: Floats) -> Floats:
        return np.log10(np.maximum(H, self.delta / 3.5)) if self.logarithmic else H

    def _draw_trace(self, index: int) -> None:
        H, length = self.replay.trace(index)
        points = np.column_stack([np.arange(len(H)) / max(length - 1, 1), self._height(H)])
        strokes(self.ax, [points], BLUE, marker="o" if length <= 25 else "", markersize=4)
        strokes(self.ax, [points[-1:]], ORANGE, marker="o", markersize=9)
        below = self.ax.get_xaxis_transform()
        moves = sum(
            isinstance(s, Scored) for s in self.steps[self.replay.origin[index] : index + 1]
        )
        label(self.ax, min(points[-1, 0], 0.92), -0.05, f"{moves:,}", size=12, transform=below)

    def _sentence(self, index: int, block: Submatrix) -> str:
        step, H = self.steps[index], number(block.H)
        size = " and ".join(counted(block.shape[axis], NOUN[axis]) for axis in (ROWS, COLUMNS))
        if isinstance(step, Scored):
            before = self.replay.trace(index)[0][-2]
            way = "stays at" if np.isclose(before, block.H, atol=0) else ""
            way = way or f"{'falls' if before > block.H else 'rises'} from {number(before)} to"
            return f"With {size} the means are new, and H {way} {H}.{self._verdict(block)}"
        if isinstance(step, Restarted):
            return (
                f"Round {self.replay.round[index] + 1} starts from the whole copy. The purple "
                f"cells are random numbers, which fit no pattern, and H is {H}."
            )
        if isinstance(step, Unmasked):
            dropped = self.replay.size[index - 1] > self.replay.size[index]
            return (
                f"{'Rows or columns with gaps are dropped. ' * dropped}On the real values, these "
                f"{size} have H = {H}.{self._verdict(block)}"
            )
        if isinstance(step, Masked):
            count = sum(bool(mask.kept) for mask in self.replay.masks[: self.replay.round[index]])
            fate = "This is not kept: it is over δ, has gaps or holds no new cell."
            if step.kept:
                fate = f"Bicluster {count} is kept, with H = {number(step.kept.score)}."
            return (
                f"{fate} In the copy its cells get random numbers, shown in purple. There they "
                f"score {H}, which should steer the next search elsewhere."
            )
        if isinstance(step, Finished):
            if not step.found:
                return f"The search has not found a bicluster with H at most {number(self.delta)}."
            if len(step.found) > 1:
                return (
                    f"{len(step.found)} biclusters are found. This is the first: {size}, H = {H}."
                )
            return f"The result has {size}, with H = {H}."
        gaps = ""
        if self.frame.isna().to_numpy().any():
            gaps = f" Gaps {'hold random numbers' if self.replay.masks else 'are left out'}."
        return f"We start from {size}, with H = {H}.{gaps}{self._verdict(block)}"

    def _verdict(self, block: Submatrix) -> str:
        if self.delta is None:
            return ""
        return f" That is {'above' if self.delta < block.H else 'within'} δ = {number(self.delta)}."

    def _move_caption(self, move: Move, block: Submatrix) -> Caption:
        who, H = self._listed(move.axis, move.positions), number(block.H)
        one = len(move.positions) == 1
        if isinstance(move, Bulk):
            limit = move.alpha * block.H
            sentence = (
                f"{who} {'scores' if one else 'score'} above {number(limit)}. That is above H, "
                f"so deleting {'it' if one else 'them all at once'} is sure to lower H."
            )
            numbers = rf"{tex(move.alpha)} \times {tex(block.H)}"
            return Caption(sentence, Formula(r"\text{limit}", r"\alpha H", numbers, tex(limit)))
        if isinstance(move, Best):
            after = [H for H, *_ in self._tried(block)]
            sentence = (
                f"All {len(after)} moves are tried, each with an H worked out from scratch. "
                f"The best is to {'add' if move.mark else 'delete'} {who[0].lower()}{who[1:]}."
            )
            lowest = listed(after, ", ", digits=3)
            symbols = r"\text{the least } H \text{ after one move}"
            formula = Formula(r"H_{\text{next}}", symbols, rf"\min({lowest})", tex(after[0]))
            return Caption(sentence, formula)
        r = block.trial_residues(move.axis, move.mark or 1)[move.positions[0]]
        r[r**2 <= rounding(block.values)] = 0
        if fault := self._fault(move, block):
            fate = "join" if move.mark else "go"
            sentence = f"{who} {'is' if one else 'are'} picked to {fate}. {fault}"
        elif isinstance(move, Fitting):
            first = self._name(move.axis, move.positions[0])
            sentence = (
                f"{who} {'scores' if one else 'score'} at most H = {H}"
                f"{' once every value is negated' * (move.mark < 0)}, so adding "
                f"{'it' if one else 'them'} cannot raise H."
            ) + ("" if one else f" The formula is for {first}.")
        else:
            among = " of those that may go" * (min(block.shape) == 2)
            sentence = (
                f"{who} has the largest score{among}: {number(np.mean(r**2))}, against a mean of "
                f"H = {H}. It fits the shared pattern worst, so it goes."
            )
        return Caption(sentence, score_formula(move.axis, r, move.mark < 0))

    def _fault(self, move: Move, block: Submatrix) -> str:
        """How the move breaks the rule, as it may if a learner's function chose it."""
        if isinstance(move, Fitting):
            fitting = block.fitting(move.axis, move.mark)
            if len(unfit := np.setdiff1d(move.positions, fitting)):
                return f"But {self._name(move.axis, unfit[0])} scores above H = {number(block.H)}."
            if len(missed := np.setdiff1d(fitting, move.positions)):
                return f"But {self._name(move.axis, missed[0])} fits too, and is left out."
        elif isinstance(move, Worst):
            top, axis, at = max(self._worst_few(block))
            own = block.scores(move.axis)[block.members[move.axis] == move.positions[0]].item()
            if not np.isclose(own, top, atol=rounding(block.values)):
                return f"It scores {number(own)}, but {self._name(axis, at)} scores {number(top)}."
        return ""

    def _worst_few(self, block: Submatrix) -> list[tuple[float, int, int]]:
        """The score, axis and position of the worst rows and columns that may go."""
        return [
            (scores[k], axis, block.members[axis][k])
            for axis, scores in enumerate(map(block.scores, (ROWS, COLUMNS)))
            if block.shape[axis] > 2
            for k in np.argsort(-scores)[: 2 if self.board.named else 1]
        ]

    @staticmethod
    def _tried(block: Submatrix) -> list[tuple[float, int, list[int], int]]:
        return sorted((block.moved(*move).H, *move) for move in single_moves(block))

    def _name(self, axis: int, position: int) -> str:
        return f"{NOUN[axis]} {short(self.frame.axes[axis][position], 16)}"

    def _listed(self, axis: int, positions: Ints | list[int]) -> str:
        if len(positions) > 3 or (len(positions) > 1 and not self.board.named):
            return counted(len(positions), NOUN[axis])
        names = [short(self.frame.axes[axis][position], 16) for position in positions]
        joined = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return f"{NOUN[axis].capitalize()}{'s' * (len(names) > 1)} {joined}"

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Scored):
            sound = not self._fault(self.steps[index - 1], self.replay.block(index - 1))
            return self._direction_question(index) if sound else None
        if not isinstance(step, Move):
            return None
        block = self.replay.block(index)
        if self._fault(step, block):
            return None
        if isinstance(step, Worst):
            return self._worst_question(step, block)
        if isinstance(step, Bulk):
            return self._bulk_question(step, block)
        if isinstance(step, Fitting):
            return self._fitting_question(step, block)
        tried = self._tried(block)
        mistakes = (
            (self._name(axis, at[0]), f"Moving that leaves H = {number(H)}.")
            for H, axis, at, _ in tried
            if not np.isclose(H, tried[0][0], atol=0)
        )
        right, why = self._name(step.axis, step.positions[0]), f"H becomes {number(tried[0][0])}."
        return choice_question("Which one move lowers H most?", right, why, mistakes)

    def _worst_question(self, step: Worst, block: Submatrix) -> Question | None:
        ranked = self._worst_few(block)
        top = max(ranked)[0]

        def choice(axis: int, position: int) -> str:
            return self._name(axis, position) if self.board.named else f"the worst {NOUN[axis]}"

        mistakes = (
            (choice(axis, at), f"It scores {number(score)}. Rows and columns compete on one scale.")
            for score, axis, at in ranked
            if not np.isclose(score, top, atol=0)
        )
        right, why = choice(step.axis, step.positions[0]), f"No score beats its {number(top)}."
        return choice_question("What is deleted next?", right, why, mistakes)

    def _bulk_question(self, step: Bulk, block: Submatrix) -> Question | None:
        noun, over_h = NOUN[step.axis], len(block.above(step.axis, block.H))
        prompt = (
            f"Of {block.shape[step.axis]:,} {noun}s, {over_h:,} score above H. "
            f"How many will bulk deletion take, with α = {number(step.alpha)}?"
        )
        mistakes = [
            (f"{over_h:,}", "Those between H and αH stay for now."),
            ("1", "That would be single deletion."),
            (f"{block.shape[step.axis] - over_h:,}", "That many score below H, and they stay."),
        ]
        return choice_question(prompt, f"{len(step.positions):,}", "Those above αH go.", mistakes)

    def _fitting_question(self, step: Fitting, block: Submatrix) -> Question | None:
        scores = np.mean(block.trial_residues(step.axis, step.mark) ** 2, axis=1)
        outside = np.flatnonzero((block.marks[step.axis] == 0) & ~np.isnan(scores))
        best = np.sort(outside[np.argsort(scores[outside], kind="stable")][:6])
        joining = int(np.isin(best, step.positions).sum())
        least = ", ".join(number(score, 3) for score in scores[best])
        prompt = (
            f"H is {number(block.H, 3)}. {'Once inverted, the' if step.mark < 0 else 'The'} best "
            f"outside {NOUN[step.axis]}s score {least}. How many of these join?"
        )
        mistakes = [
            (str(len(best)), "One that scores above H could raise H, so it stays out."),
            ("1", "All that score at most H join together."),
            ("0", "A score of at most H is enough."),
        ]
        return choice_question(prompt, str(joining), "Each scores at most H.", mistakes)

    def _direction_question(self, index: int) -> Question:
        move, (before, after) = self.steps[index - 1], self.replay.trace(index)[0][-2:]
        ways = ["It falls", "It stays the same", "It rises"]
        right = ways[1 if np.isclose(before, after, atol=0) else 2 * int(after > before)]
        why = "What joins scores at most H" if move.mark else "What goes scores at least H"
        why += ", and fitting new means to the result cannot make it worse."
        if isinstance(move, Best):
            why = "The search makes only moves that lower H."
        told = f"H goes from {number(before)} to {number(after)}. {why}"
        wrong = {way: told for way in ways if way != right}
        return Question("What does this move do to H?", right, why, wrong)

    def phase(self, index: int) -> object:
        """One kind of move in one round. A long deletion is split each time the size halves."""
        if isinstance(self.steps[index], Scored):
            index -= 1
        step, size = self.steps[index], int(self.replay.size[index])
        halvings = max(size, 16).bit_length() if isinstance(step, Worst) else 0
        return self.replay.round[index], type(step), halvings


def score_formula(axis: int, r: Floats, inverted: bool) -> Formula:
    name, size, over = [("d(i)", "J", "j"), ("e(j)", "I", "i")][axis]
    terms = [tex(x * x, 3) for x in r[:5]]
    spelled_out = len(r) <= 5 and sum(map(len, terms)) <= 24
    total = " + ".join(terms) if spelled_out else tex(np.sum(r**2))
    cell = "(-a_{ij} + a_{iJ} - a_{Ij} + a_{IJ})^2" if inverted else "r_{ij}^2"
    symbols = rf"\frac{{1}}{{|{size}|}} \sum_{over} {cell}"
    return Formula(name, symbols, rf"\frac{{{total}}}{{{len(r)}}}", tex(float(np.mean(r**2))))
