"""The steps of CLICK: the weights with each gene's cluster, beside the numbers that decide."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.click import Adopted
from ..algorithms.refinements import (
    Cleaned,
    Cored,
    Finished,
    Merged,
    Screened,
    Settled,
    Start,
    log_choose,
)
from ..data.tables import Floats, Ints, Mask
from .captions import Caption, Formula, counted, number, short, term, tex
from .questions import Question, choice_question
from .ranked_bars import ROWS, RankedBars
from .scenes import StepView
from .style import cluster_colour
from .weight_graphs import MatrixPanel, summed


class ClickSteps(StepView):
    """Clusters are named by the order in which they were found: K1, K2 and so on."""

    title = "The weights, with each gene's cluster as a colour, beside the numbers that decide"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.names, self.weights = steps, steps[0].names, steps[0].weights
        self.n = len(self.names)
        starts = [
            index
            * (isinstance(step, Cleaned | Cored) and not isinstance(steps[index - 1], Cleaned))
            for index, step in enumerate(steps)
        ]
        self.round = np.maximum.accumulate(starts)  # where each round of cleaning begins
        self.changes = [i for i, step in enumerate(steps) if not isinstance(step, Cleaned | Cored)]
        # A cluster that lasts has the colour of its final label; the others take spare colours.
        self.last, final = self._labels(len(steps) - 1), steps[-1].labels
        found = max((step.label for step in steps if isinstance(step, Screened)), default=-1) + 1
        tone = np.full(found, -1)
        tone[self.last[final >= 0]] = final[final >= 0]
        tone[tone < 0] = final.max() + 1 + np.arange((tone < 0).sum())
        self.colours = np.array([*map(cluster_colour, tone), "white"])

    def layout(self, figure: Figure) -> None:
        searching = [i for i, step in enumerate(self.steps) if isinstance(step, Cored)]
        settled = (
            i for i, step in enumerate(self.steps) if isinstance(step, Settled | Adopted | Merged)
        )
        kernels = self._labels(next(settled, len(self.steps)) - 1 if searching else 0)
        order = np.lexsort((kernels % self.n, self.steps[-1].labels % self.n))  # singletons last
        self.matrix = MatrixPanel(figure, 0.04, 0.5, self.weights, order)
        self.bars = RankedBars(figure, 0.56, 0.98)

    def draw(self, index: int) -> Caption:
        step, labels = self.steps[index], self._labels(index)
        marked, active = labels != self._labels(index - 1), None
        if isinstance(step, Cleaned | Cored):
            active = self._left(index)
        if isinstance(step, Cleaned | Adopted | Screened):
            marked[step.genes if isinstance(step, Screened) else step.gene] = True
        stages: dict[type, tuple[str, Callable[[int, Any], Caption]]] = {
            Start: ("The weights", self._start),
            Cleaned: ("Cleaning", self._cleaned),
            Cored: ("Basic-CLICK", self._cored),
            Screened: ("Screening", self._screened),
            Settled: ("Settling", self._settled),
            Adopted: ("Adoption", self._adopted),
            Merged: ("Merging", self._merged),
            Finished: ("The clusters", self._finished),
        }
        title, show = stages[type(step)]
        self.matrix.draw(title, self.colours[labels].tolist(), active=active, marked=marked)
        self.matrix.name_runs(labels, _name)
        return show(index, step)

    def _start(self, index: int, step: Start) -> Caption:
        genes, degrees = self._degrees(np.ones(self.n, bool))
        self.bars.draw("Least degrees", self.names[genes], degrees)
        sentence = (
            "Each pair has a weight, and a gene's degree is the sum of its weights. The rows are "
            "already in their final order, which the algorithm does not know."
        )
        if not step.with_prior:
            pairs = self.n * (self.n - 1) // 2
            return Caption(
                sentence,
                Formula(r"\text{pairs}", "n(n-1)/2", rf"{self.n} \cdot {self.n - 1}/2", str(pairs)),
            )
        p = step.model.p
        return Caption(
            sentence,
            Formula(
                r"\text{prior}",
                r"\ln (p / (1 - p))",
                rf"\ln ({tex(p, 3)} / {tex(1 - p, 3)})",
                tex(step.model.prior, 3),
            ),
        )

    def _cleaned(self, index: int, step: Cleaned) -> Caption:
        left = self._left(index)
        before = left | (np.arange(self.n) == step.gene)
        genes, degrees = self._degrees(before)
        self.bars.draw(
            "Least degrees, before this step",
            self.names[genes],
            degrees,
            lit=int((genes == step.gene).argmax()),
        )
        reason = "Cutting it off weighs no more than 0, so these genes are no kernel."
        reason = reason if step.degree <= 0 else "There are too many genes left for a minimum cut."
        sentence = (
            f"{short(self.names[step.gene])} has the least degree. {reason} It is set aside "
            f"for this round, leaving {left.sum():,}."
        )
        edges = self.weights[step.gene, left]
        numbers = summed(np.array([edges.clip(0).sum(), edges.clip(None, 0).sum()]))
        return Caption(
            sentence,
            Formula(
                r"\text{degree}",
                r"\text{positive weights} + \text{negative weights}",
                numbers,
                tex(step.degree, 3),
            ),
        )

    def _cored(self, index: int, step: Cored) -> Caption:
        genes, degrees = self._degrees(self._left(index))
        self.bars.draw("Least degrees", self.names[genes], degrees)
        sizes = [len(kernel) for kernel in step.kernels]
        opening = "Every degree is now positive. " * bool(degrees[0] > 0)
        sentence = (
            f"{opening}Among the {counted(len(genes), 'gene')} left, Basic-CLICK finds "
            f"{counted(len(sizes), 'kernel')}."
        )
        numbers = f"{len(genes)} - {len(genes) - sum(sizes)}"
        return Caption(
            sentence,
            Formula(
                r"\text{in kernels}",
                r"\text{genes left} - \text{singletons}",
                numbers,
                str(sum(sizes)),
            ),
        )

    def _screened(self, index: int, step: Screened) -> Caption:
        k = len(step.genes)
        luck = log_choose(step.among, k)
        formula = Formula(
            r"\text{luck}", r"\ln \binom{n}{k}", rf"\ln \binom{{{step.among}}}{{{k}}}", tex(luck, 3)
        )
        if np.isinf(step.evidence):
            self.bars.draw("Evidence against luck", ["luck"], [luck])
            return Caption(
                f"These {k:,} genes become {_name(step.label)}. Their evidence is not "
                "checked here.",
                formula,
            )
        self.bars.draw(
            "Evidence against luck",
            ["evidence", "luck"],
            [step.evidence, luck],
            lit=0 if step.label >= 0 else 1,
        )
        verdict = (
            f"more than luck can explain, so they are kept as {_name(step.label)}"
            if step.label >= 0
            else "no more than luck can explain, so they are singletons"
        )
        return Caption(
            f"The evidence for these {k:,} genes, {number(step.evidence, 3)}, is {verdict}.",
            formula,
        )

    def _settled(self, index: int, step: Settled) -> Caption:
        before = self._labels(index - 1)
        moved = np.flatnonzero(step.labels != before)
        switched = moved[before[moved] >= 0]
        gene = int([*switched, *moved, 0][0])
        clusters = np.unique(np.append(step.labels[step.labels >= 0], before[gene]))
        clusters = clusters[clusters >= 0]
        pulls = np.array([self.weights[gene, step.labels == cluster].sum() for cluster in clusters])
        ranked, name = np.argsort(-pulls, kind="stable"), short(self.names[gene])
        self.bars.draw(f"Summed weights of {name}", [*map(_name, clusters[ranked])], pulls[ranked])
        sentence = (
            "Every gene goes where its weights add up to most, and "
            f"{counted(len(moved), 'gene')} moved."
        )
        if len(moved):
            sentence += (
                f" For one, {name} goes from {_name(before[gene])} to {_name(step.labels[gene])}."
            )
        edges = self.weights[gene, np.isin(step.labels, clusters[ranked[:1]])].astype(float)
        return Caption(
            sentence,
            Formula(
                r"\text{best pull}", r"\sum_{j \in K} w_{ij}", summed(edges), tex(edges.sum(), 3)
            ),
        )

    def _adopted(self, index: int, step: Adopted) -> Caption:
        ranked, name = np.argsort(-step.similarities, kind="stable"), short(self.names[step.gene])
        names, values = [*map(_name, step.clusters[ranked])], step.similarities[ranked]
        self.bars.draw(f"Similarity of {name}", names, values, 0, step.threshold)
        verdict = f"so {names[0]} adopts it" if values[0] > step.threshold else "so adoption stops"
        sentence = (
            f"The most similar singleton and kernel are {name} and {names[0]}. "
            f"{_against(values[0], step.threshold)}, {verdict}."
        )
        return Caption(sentence, _margin("S(v, K)", values[0], step.threshold))

    def _merged(self, index: int, step: Merged) -> Caption:
        names, values = self._pairs(step)
        self.bars.draw("Mean over the pairs between", names, values, 0, step.threshold)
        verdict = (
            f"so {_name(step.kept)} takes in {_name(step.gone)}"
            if values[0] > step.threshold
            else "so merging stops"
        )
        sentence = (
            f"The most alike clusters are {names[0]}. {_against(values[0], step.threshold)}, "
            f"{verdict}."
        )
        return Caption(sentence, _margin("S(K, L)", values[0], step.threshold))

    def _finished(self, index: int, step: Finished) -> Caption:
        sizes, alone = np.bincount(step.labels[step.labels >= 0]), int((step.labels < 0).sum())
        names = [_name(self.last[(step.labels == label).argmax()]) for label in range(len(sizes))]
        self.bars.draw("Genes in each cluster", names, sizes)
        sentence = (
            f"The result is {counted(len(sizes), 'cluster')} and {counted(alone, 'singleton')}."
        )
        return Caption(
            sentence,
            Formula(
                r"\text{clustered}",
                r"n - \text{singletons}",
                f"{self.n} - {alone}",
                str(self.n - alone),
            ),
        )

    def question(self, index: int) -> Question | None:
        step = self.steps[index]
        if isinstance(step, Cleaned | Cored) and index > self.round[index]:
            return self._cleaning_question(index)
        if isinstance(step, Screened) and np.isfinite(step.evidence):
            luck = number(log_choose(step.among, len(step.genes)), 3)
            prompt = (
                f"These {len(step.genes):,} genes have evidence {number(step.evidence, 3)}, "
                f"and luck can reach {luck}. What becomes of them?"
            )
            choices, yes = ("They are kept", "They are singletons"), step.label >= 0
            why = "A group is kept only if its evidence is the greater."
        elif isinstance(step, Adopted | Merged):
            best = (step.similarities if isinstance(step, Adopted) else step.means.to_numpy()).max()
            pair = "singleton and kernel" if isinstance(step, Adopted) else "two clusters"
            prompt = (
                f"The most alike {pair} score {number(best, 3)}; the threshold is "
                f"{number(step.threshold, 3)}. What happens?"
            )
            choices, yes = ("They join", "This stage stops"), bool(best > step.threshold)
            why = "The best pair joins if it beats the threshold. If it cannot, no pair can."
        else:
            return None
        return Question(prompt, choices[not yes], why, {choices[int(yes)]: why})

    def _cleaning_question(self, index: int) -> Question | None:
        step, (genes, degrees) = self.steps[index], self._degrees(self._left(index - 1))
        gone, stop = self.steps[index - 1].gene, "None: cleaning stops"
        why = f"With {short(self.names[gone])} gone, the least degree is {number(degrees[0], 3)}."
        mistakes = [(stop, why)] + [
            (short(self.names[gene]), f"Its degree is now {number(degree, 3)}. {why}")
            for gene, degree in zip(genes[:4], degrees, strict=False)
            if isinstance(step, Cored) or not np.isclose(degree, degrees[0], atol=0)
        ]
        right = short(self.names[step.gene]) if isinstance(step, Cleaned) else stop
        prompt = (
            f"The edges to {short(self.names[gone])} no longer count. Which gene is set aside next?"
        )
        return choice_question(prompt, right, why, mistakes)

    def phase(self, index: int) -> object:
        step = self.steps[index]
        return self.round[index], Cleaned if isinstance(step, Cored) else type(step)

    def _labels(self, index: int) -> Ints:
        """Replay the run up to and including this step."""
        labels = np.full(self.n, -1)
        for step in (self.steps[i] for i in self.changes if i <= index):
            if isinstance(step, Screened):
                labels[step.genes] = step.label
            elif isinstance(step, Settled):
                labels = step.labels.copy()
            elif isinstance(step, Adopted) and step.similarities.max() > step.threshold:
                labels[step.gene] = step.clusters[step.similarities.argmax()]
            elif isinstance(step, Merged) and step.means.to_numpy().max() > step.threshold:
                labels[labels == step.gone] = step.kept
        return labels

    def _left(self, index: int) -> Mask:
        """The genes that are still in this round."""
        left, steps = self._labels(index) < 0, self.steps[self.round[index] : index + 1]
        left[[step.gene for step in steps if isinstance(step, Cleaned)]] = False
        return left

    def _degrees(self, left: Mask) -> tuple[Ints, Floats]:
        genes, degrees = (
            np.flatnonzero(left),
            (self.weights @ left.astype(self.weights.dtype))[left],
        )
        ranked = np.argsort(degrees, kind="stable")
        return genes[ranked], degrees[ranked]

    def _pairs(self, step: Merged) -> tuple[list[str], Floats]:
        i, j = np.triu_indices(len(step.means), 1)
        values, clusters = step.means.to_numpy()[i, j], step.means.index
        ranked = np.argsort(-values, kind="stable")[: ROWS - 1]
        return [f"{_name(clusters[i[k]])} and {_name(clusters[j[k]])}" for k in ranked], values[
            ranked
        ]


def _name(label: int) -> str:
    return f"K{label + 1}" if label >= 0 else "no cluster"


def _against(value: float, threshold: float) -> str:
    return (
        f"Their {number(value, 3)} is {'above' if value > threshold else 'not above'} the threshold"
    )


def _margin(symbol: str, value: float, threshold: float) -> Formula:
    numbers = f"{tex(value, 3)} - {term(threshold, 3)}"
    return Formula(
        r"\text{margin}", rf"{symbol} - \text{{threshold}}", numbers, tex(value - threshold, 3)
    )
