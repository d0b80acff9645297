"""The steps of WADP: shake the data, cluster again, and count the mates that parted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment

from ..data.tables import Ints
from ..measures.agreement import PairCounts, count_pairs, mates
from ..measures.wadp import FOLLOWED, Counted, Finished, Perturbed, Start
from .captions import Caption, Formula, counted, listed, number, tex
from .marks import panel, strokes
from .plane import Plane
from .questions import Question, number_question
from .scenes import StepView
from .style import BLUE, GREY, HIGHLIGHT, INK, cluster_colour


class WadpSteps(StepView):
    """Steps 3t + 1 to 3t + 3 are the three parts of repeat t."""

    title = "WADP: the genes under noise, beside the share of mates parted in each repeat"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, start = steps, steps[0]
        self.original, self.shares = start.labels, steps[-1].shares
        self.M, self.shown = mates(start.labels).pairs, slice(FOLLOWED)
        corner = start.table.iloc[self.shown, :2]
        self.whole = corner.shape == start.table.shape
        self.plane = Plane(
            corner.fillna(0).to_numpy(), np.zeros(corner.shape[1]), corner.index, corner.columns
        )

    def layout(self, figure: Figure) -> None:
        shaken = np.vstack(
            [self._places(step) for step in self.steps if isinstance(step, Perturbed)]
        )
        self.plane.layout(
            figure, 0.08, 0.6, shaken, "The genes" if self.whole else "A corner of the table"
        )
        self.ax = panel(figure, 0.7, 0.98, title="Mates parted", xlabel="repeat", ylabel="D / M")
        self.ax.set(
            xlim=(0.4, len(self.shares) + 0.6), ylim=(0, max(1.15 * self.shares.max(), 0.1))
        )
        self.ax.locator_params(axis="x", integer=True)

    def draw(self, index: int) -> Caption:
        step, plane, done = self.steps[index], self.plane, index // 3
        bars = [
            [(repeat, 0), (repeat, share)]
            for repeat, share in enumerate(self.shares[:done], start=1)
        ]
        width = min(20, 140 / len(self.shares))
        strokes(self.ax, bars, BLUE, width, solid_capstyle="butt")
        self.ax.plot(
            np.arange(len(bars)) + 1, self.shares[:done], "_", color=INK, ms=width, clip_on=False
        )
        if isinstance(step, Start | Finished):
            plane.genes(self.original[self.shown])
            if isinstance(step, Finished):
                self.ax.axhline(self.shares.mean(), color=INK, linestyle="--")
            return self._outer_caption(step)

        first = index - (index - 1) % 3
        places, repeat = self._places(self.steps[first]), first // 3 + 1
        labels = (
            self.original
            if isinstance(step, Perturbed)
            else self._matched(self.steps[first + 1].labels)
        )
        strokes(plane.ax, np.stack([plane.xy, places], axis=1), GREY, 1)
        for cluster in np.unique(labels[self.shown]):
            plane.dots(places[labels[self.shown] == cluster], cluster_colour(cluster), plane.size)
        changed = labels != self.original
        plane.halo(places[changed[self.shown]])
        if isinstance(step, Perturbed):
            before = np.flatnonzero(np.isfinite(step.corner[:, 0]))[:1]
            x, moved = plane.xy[before, 0].sum(), places[before, 0].sum()
            numbers = f"{tex(x)} {'+' if moved >= x else '-'} {tex(abs(moved - x))}"
            sentence = (
                f"Repeat {repeat}: every value gets fresh noise, and each line runs back to "
                "where the gene was. The formula follows the first value."
            )
            return Caption(sentence, Formula("x'", r"x + \text{noise}", numbers, tex(moved)))
        if not isinstance(step, Counted):
            n, moved = len(labels), changed.sum()
            sentence = (
                "The noisy table is clustered afresh. Matching new clusters to old, "
                f"{counted(moved, 'gene')} changed sides."
            )
            return Caption(
                sentence,
                Formula(
                    r"\text{stayed}",
                    r"\text{genes} - \text{changed}",
                    f"{n} - {moved}",
                    str(n - moved),
                ),
            )
        self.ax.plot(done, self.shares[done - 1], "o", mfc=HIGHLIGHT, mec=INK, ms=10, clip_on=False)
        D, parted = step.pairs.only_truth, self._pairs(index).only_truth
        sentence = (
            f"Of the {self.M:,} original pairs of mates, {D:,} are now apart. Pairs that are "
            "newly together cost nothing."
        )
        if parted != D:  # a learner's function did the counting
            sentence = f"This step holds D = {D:,}, but the clusters show {parted:,} pairs apart."
        return Caption(
            sentence,
            Formula(
                r"\text{share}", r"\frac{D}{M}", rf"\frac{{{D}}}{{{self.M}}}", tex(D / self.M, 3)
            ),
        )

    def _outer_caption(self, step: object) -> Caption:
        if isinstance(step, Start):
            sizes = mates(self.original).sizes
            sentence = (
                f"The real table gives {counted(len(sizes), 'cluster')}. A cluster of m genes "
                "holds m(m − 1)/2 pairs of mates."
            )
            return Caption(
                sentence,
                Formula(
                    "M",
                    r"\sum \frac{m (m - 1)}{2}",
                    listed(sizes * (sizes - 1) // 2, " + "),
                    str(self.M),
                ),
            )
        numbers = rf"\frac{{{listed(self.shares, ' + ', digits=2)}}}{{{len(self.shares)}}}"
        sentence = (
            f"On average the noise parts {number(100 * self.shares.mean(), 2)}% of the mates. "
            "A stable clustering scores near 0."
        )
        return Caption(
            sentence,
            Formula(
                r"\text{WADP}", r"\text{mean of } \frac{D}{M}", numbers, tex(self.shares.mean(), 3)
            ),
        )

    def _pairs(self, index: int) -> PairCounts:
        return count_pairs(self.original, self.steps[index - 1].labels)

    def _places(self, step: Perturbed) -> np.ndarray:
        return self.plane.place(np.nan_to_num(step.corner))

    def _matched(self, labels: Ints) -> Ints:
        """Give each new cluster the number, and so the colour, of the old one it overlaps most."""
        size = max(self.original.max(), labels.max()) + 1
        both = (labels >= 0) & (self.original >= 0)
        overlap = np.zeros((size, size))
        np.add.at(overlap, (labels[both], self.original[both]), 1)
        return np.where(labels < 0, -1, linear_sum_assignment(overlap, maximize=True)[1][labels])

    def question(self, index: int) -> Question | None:
        if not isinstance(self.steps[index], Counted):
            return None
        _, apart, joined = self._pairs(index)
        mistakes = [
            (apart + joined, "That includes pairs that are newly together, which WADP ignores."),
            (
                (self._matched(self.steps[index - 1].labels) != self.original).sum(),
                "That counts genes, not pairs.",
            ),
            (self.M, "That is all the original mates, parted or not."),
        ]
        return number_question(
            "How many of the original pairs of mates are now apart?",
            apart,
            "A gene that leaves parts from every mate that stays.",
            mistakes,
        )

    def phase(self, index: int) -> object:
        return (index + 2) // 3
