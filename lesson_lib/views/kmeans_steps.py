"""The half-steps of k-means: the genes and centres beside the falling cost."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.kmeans import Assigned, Moved, Start, cost
from ..algorithms.points import first_least
from ..data.tables import Floats, Ints
from .captions import Caption, Formula, counted, listed, number, tex, vector
from .departures import departs, error_formula
from .marks import strokes
from .plane import FEW, Plane
from .progress import Progress
from .questions import Question, choice_question
from .scenes import StepView
from .style import INK


class KMeansSteps(StepView):
    """Odd steps assign and even steps move, until the last."""

    title = "k-means: the genes and their centres, beside the cost after each half-step"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.points, self.k = steps, steps[0].points, len(steps[0].centres)
        self.plane = Plane.of(self.points)
        self.costs = [cost(self.points, step.labels, step.centres) for step in steps[1:-1]]
        self.progress = Progress("Cost", "half-step", range(1, len(steps) - 1), self.costs)

    def layout(self, figure: Figure) -> None:
        self.plane.layout(figure, 0.08, 0.63, self.plane.place(self.steps[0].centres))
        self.progress.layout(figure, 0.73, from_zero=self.points.n <= FEW)

    def draw(self, index: int) -> Caption:
        step, plane = self.steps[index], self.plane
        centres = plane.place(step.centres)
        plane.centres(centres)
        plane.genes(step.labels if index else None)
        self.progress.draw(min(index, len(self.costs)), new=isinstance(step, Assigned | Moved))
        if isinstance(step, Start):
            plane.halo(centres, 30)
            sentence = (
                f"The squares are the starting centres, k = {self.k}. No gene has a cluster yet. "
                "Each round will measure every gene against every centre."
            )
            n = self.points.n
            formula = Formula(r"\text{distances}", "n k", rf"{n} \cdot {self.k}", str(n * self.k))
            return Caption(sentence, formula)
        plane.spokes(step.labels, centres)
        if isinstance(step, Moved):
            plane.moves(plane.place(self.steps[index - 1].centres), centres)
            return self._moved_caption(index)
        plane.borders(centres)
        if isinstance(step, Assigned):
            gene = self._example(index)
            plane.halo(plane.xy[self._changed(index) if index > 1 else gene])
            strokes(plane.ax, [(plane.xy[gene], c) for c in centres], INK, 1.3, linestyle=":")
            return self._assigned_caption(index, gene)
        return self._finished_caption(step)

    def _assigned_caption(self, index: int, gene: int) -> Caption:
        step, name, squared = self.steps[index], self.plane.names[gene], self._squared(index)
        home, changed = step.labels[gene], len(self._changed(index))
        if first_least(squared[:, gene]) != home:
            sentence = (
                f"No gene is nearest to centre {home}. So that its cluster is not empty, it takes "
                f"{name}, which is far from every centre."
            )
        elif index == 1:
            sentence = (
                f"Every gene joins its nearest centre. The closest call is gene {name}, "
                "which goes to "
                f"centre {home}; the formula compares its squared distances."
            )
        elif changed:
            sentence = (
                f"{counted(changed, 'gene')} (yellow) changed cluster: {name} left centre "
                f"{self.steps[index - 1].labels[gene]} for centre {home}. {self._fall(index)}"
            )
        else:
            sentence = f"No gene changes cluster. Even {name}, the closest call, stays with {home}."
        values = squared[:, gene] if self.k <= 4 else np.sort(squared[:, gene])
        numbers = rf"\min({listed(values, ', ')})"
        symbols = r"\min\nolimits_j \|x_i - \mu_j\|^2"
        return Caption(sentence, Formula("d_i^2", symbols, numbers, tex(values.min())))

    def _moved_caption(self, index: int) -> Caption:
        if wrong := self._not_at_the_mean(index):
            return wrong
        j, members = self._farthest_move(index)
        sentence = (
            f"Each centre moves to the mean of its genes. Centre {j}, with "
            f"{counted(len(members), 'gene')}, moves farthest. {self._fall(index)}"
        )
        numbers = rf"{vector(members.sum(axis=0), 4)} / {len(members)}"
        symbols = rf"(\text{{sum of its genes}}) / n_{{{j}}}"
        return Caption(
            sentence, Formula(rf"\mu_{{{j}}}", symbols, numbers, vector(members.mean(axis=0)))
        )

    def _not_at_the_mean(self, index: int) -> Caption | None:
        step, x, origin = self.steps[index], self.points.x, self.points.origin
        means = np.array([x[step.labels == j].mean(axis=0) for j in range(self.k)])
        if not departs(step.centres, means, np.sqrt(self.points.squares.max())):
            return None
        j = int(np.abs(step.centres - means).sum(axis=1).argmax())
        held, mean = step.centres[j] + origin, means[j] + origin
        sentence = (
            f"Centre {j} has gone to {_spot(held)}, but the mean of its genes is {_spot(mean)}. "
            f"{self._fall(index)}"
        )
        return Caption(sentence, error_formula(rf"\mu_{{{j}}}", r"\text{mean}", held, mean))

    def _finished_caption(self, step: Any) -> Caption:
        own = ((self.points.x - step.centres[step.labels]) ** 2).sum(axis=1)
        parts = np.bincount(step.labels, own)
        sentence = (
            "The clusters did not change, so the centres would not move: k-means has converged. "
            "Another start might still end at a lower cost."
            if step.converged
            else "The run stopped at its iteration limit with genes still moving. Raise max_iter."
        )
        return Caption(sentence, cost_formula("W", parts))

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Assigned) and self.points.m <= 2 and self.points.n <= FEW:
            return self._nearest_question(index)
        if isinstance(step, Assigned) and index > 1:
            falls = self.costs[index - 1] < self.costs[index - 2]
            mistake = ("It may rise or fall", "A gene moves only if that shortens its distance.")
            why = "Each gene keeps its distance or finds a shorter one. " + (
                "This time it falls." if falls else "This time it stays."
            )
            prompt = "The genes now choose again. What can happen to the cost?"
            return choice_question(prompt, "It cannot rise", why, [mistake])
        if isinstance(step, Moved) and self.points.m <= 2 and self.points.n <= FEW:
            j, members = self._farthest_move(index)
            everyone = self.points.x + self.points.origin
            mistakes = [
                (np.median(members, axis=0), "That is the median of each coordinate."),
                ((members.min(axis=0) + members.max(axis=0)) / 2, "That counts only the extremes."),
                (everyone.mean(axis=0), "That is the mean of all the genes, not of its own."),
            ]
            return choice_question(
                f"Where should centre {j} move to?",
                _spot(members.mean(axis=0)),
                "That is the mean of its genes.",
                [(_spot(xy), text) for xy, text in mistakes],
            )
        return None

    def _nearest_question(self, index: int) -> Question | None:
        gene = self._example(index)
        squared, home = self._squared(index)[:, gene], self.steps[index].labels[gene]
        if gene not in self.plane.named or first_least(squared) != home:
            return None
        mistakes = (
            (f"Centre {j}", f"Its squared distance is {number(squared[j])}, and another is less.")
            for j in np.argsort(squared)
            if not np.isclose(squared[j], squared[home], atol=0)
        )
        prompt = f"Which centre will {self.plane.names[gene]} belong to after the next step?"
        return choice_question(prompt, f"Centre {home}", "That one is nearest.", mistakes)

    def phase(self, index: int) -> object:
        return (index + 1) // 2

    def _squared(self, index: int) -> Floats:
        return self.points.squared_distances(self.steps[index].centres)

    def _changed(self, index: int) -> Ints:
        before = self.steps[index - 1].labels if index > 1 else -1
        return np.flatnonzero(self.steps[index].labels != before)

    def _example(self, index: int) -> int:
        """The gene that fills an empty cluster, or gains most by moving, or is most in doubt."""
        squared, changed = self._squared(index), self._changed(index)
        if (forced := first_least(squared) != self.steps[index].labels).any():
            return int(forced.argmax())
        if index > 1 and len(changed):
            was = squared[self.steps[index - 1].labels[changed], changed]
            return int(changed[np.argmax(was - squared[:, changed].min(axis=0))])
        return int(np.ptp(np.sqrt(np.sort(squared, axis=0)[:2]), axis=0).argmin())

    def _farthest_move(self, index: int) -> tuple[int, Floats]:
        step = self.steps[index]
        j = int(((step.centres - self.steps[index - 1].centres) ** 2).sum(axis=1).argmax())
        return j, self.points.x[step.labels == j] + self.points.origin

    def _fall(self, index: int) -> str:
        before, after = (number(value, 5) for value in self.costs[index - 2 : index])
        if before == after:
            return f"The cost is still about {after}."
        return f"The cost goes from {before} to {after}."


def cost_formula(name: str, parts: np.ndarray) -> Formula:
    symbols = r"\text{the sum of the clusters' costs}"
    return Formula(name, symbols, listed(parts, " + "), tex(parts.sum()))


def _spot(xy: Floats) -> str:
    return f"({', '.join(number(value, 3) for value in xy)})"
