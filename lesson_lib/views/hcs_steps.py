"""The steps of HCS: cut the graph until every part is highly connected."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.hcs import CutFound, Kept, Split, Start
from .captions import Caption, Formula, counted, number, short, tex
from .marks import blank_panel, boxes, label, panel, strokes
from .questions import Question
from .scenes import StepView
from .style import GREY, HIGHLIGHT, INK, PALE, PURPLE, cluster_colour

FEW = 16


class HcsSteps(StepView):
    title = "HCS: the graph of similar genes, beside the test of one part's minimum cut"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.edges, self.labels = steps, steps[0].edges, steps[-1].labels
        self.n = n = len(self.edges)
        # Order the genes so that every part, at every step, is one unbroken run.
        self.rank, self.parted_at = np.arange(n), np.full(n, len(steps))
        self.kept_at = np.full(n, len(steps))
        for index, step in enumerate(steps):
            if isinstance(step, Split):
                part = np.concatenate(step.halves)
                self.rank[part] = self.rank[part].min() + np.arange(len(part))
                self.parted_at[self.rank[step.halves[1][0]]] = index
            elif isinstance(step, Kept):
                self.kept_at[step.part] = index

    def layout(self, figure: Figure) -> None:
        if self.n <= FEW:
            self.ax = blank_panel(figure, 0.01, 0.6, 0, 1, xlim=(-2, 2), ylim=(-1.25, 1.25))
            turn = np.pi / 2 + 2 * np.pi * (self.rank + 0.5) / self.n
            self.xy = np.column_stack([1.35 * np.cos(turn), np.sin(turn)])
        else:
            self.ax = panel(figure, 0.12, 0.45, 0.09, title="Edges (dark)", xticks=[], yticks=[])
            self.ax.set(xlabel=counted(self.n, "gene"), ylabel=counted(self.n, "gene"))
            order = np.argsort(self.rank)
            self.ax.imshow(
                self.edges[np.ix_(order, order)],
                "Greys",
                vmin=0,
                vmax=1.6,
                extent=(0, self.n, self.n, 0),
            )
        most = max([self.n / 2, *(step.size for step in self.steps if isinstance(step, CutFound))])
        self.bars = panel(
            figure,
            0.7,
            0.98,
            0.1,
            title="The part in hand",
            ylabel="edges",
            xlim=(-0.6, 1.6),
            ylim=(0, 1.15 * most),
        )
        self.bars.set_xticks([0, 1], ["minimum cut", "n / 2"])

    def draw(self, index: int) -> Caption:
        step = self.steps[index]
        cut = self.steps[index - 1] if isinstance(step, Kept | Split) else step
        cut = cut if isinstance(cut, CutFound) else None
        (self._draw_graph if self.n <= FEW else self._draw_matrix)(index, cut)
        if cut is None:
            return self._outer_caption(step)
        n = len(cut.part)
        for x, (height, colour) in enumerate([(cut.size, PURPLE), (n / 2, GREY)]):
            strokes(self.bars, [[(x, 0), (x, height)]], colour, 50, solid_capstyle="butt")
            label(self.bars, x, height, number(height), va="bottom")
        if isinstance(step, CutFound):
            sides = sorted([cut.side.sum(), (~cut.side).sum()])
            sentence = (
                f"The search for the minimum cut of these {n:,} genes finds one of "
                f"{counted(cut.size, 'edge')}. It parts {sides[0]:,} of them from {sides[1]:,}."
            )
            return Caption(
                sentence,
                Formula(r"\text{to beat}", r"\frac{n}{2}", rf"\frac{{{n}}}{{2}}", tex(n / 2)),
            )
        sentence = (
            f"{cut.size} is more than {number(n / 2)}, so the part is highly connected: a cluster."
            if isinstance(step, Kept)
            else (
                f"{cut.size} is not more than {number(n / 2)}, so the part is split. A gene "
                "left alone is a singleton."
            )
        )
        numbers = rf"{cut.size} - \frac{{{n}}}{{2}}"
        return Caption(
            sentence,
            Formula(r"\text{margin}", r"\text{cut} - \frac{n}{2}", numbers, tex(cut.size - n / 2)),
        )

    def _outer_caption(self, step: object) -> Caption:
        if isinstance(step, Start):
            count, pairs = self.edges.sum() // 2, max(comb(self.n, 2), 1)
            sentence = (
                f"Similarity is above {number(step.threshold)} for {counted(count, 'pair')}. "
                "Each becomes an edge, and its value is forgotten."
            )
            return Caption(
                sentence,
                Formula(
                    r"\text{density}",
                    r"\frac{\text{edges}}{\text{pairs}}",
                    rf"\frac{{{count}}}{{{pairs}}}",
                    tex(count / pairs, 3),
                ),
            )
        alone = (self.labels < 0).sum()
        sentence = (
            f"No part is waiting. The result is {counted(self.labels.max() + 1, 'cluster')} "
            f"and {counted(alone, 'singleton')}."
        )
        return Caption(
            sentence,
            Formula(
                r"\text{clustered}",
                r"\text{genes} - \text{singletons}",
                f"{self.n} - {alone}",
                str(self.n - alone),
            ),
        )

    def _draw_graph(self, index: int, cut: CutFound | None) -> None:
        part = np.cumsum(self.parted_at <= index)[self.rank]
        pairs = np.argwhere(np.triu(self.edges))
        whole = part[pairs[:, 0]] == part[pairs[:, 1]]
        strokes(self.ax, self.xy[pairs[whole]], INK, 1.8)
        strokes(self.ax, self.xy[pairs[~whole]], PALE, 1.5, linestyle="--")
        in_hand = cut.part.tolist() if cut else []
        if cut and not isinstance(self.steps[index], Kept):
            side = np.zeros(self.n)
            side[cut.part] = np.where(cut.side, 1, -1)
            strokes(self.ax, self.xy[pairs[side[pairs].prod(axis=1) < 0]], HIGHLIGHT, 10, zorder=1)
        for gene, (x, y) in enumerate(self.xy):
            kept, alone = self.kept_at[gene] <= index, (part == part[gene]).sum() == 1
            fill = cluster_colour(self.labels[gene]) if kept else PALE if alone else "white"
            box = {
                "boxstyle": "round,pad=0.3",
                "fc": fill,
                "ec": PURPLE if gene in in_hand else GREY,
                "lw": 1 + 2 * (gene in in_hand),
            }
            label(
                self.ax,
                x,
                y,
                short(self.steps[0].names[gene], 7),
                bbox=box,
                color="white" if kept else INK,
                zorder=4,
            )

    def _draw_matrix(self, index: int, cut: CutFound | None) -> None:
        for cluster in np.unique(self.labels[self.kept_at <= index]):
            self._ring(np.flatnonzero(self.labels == cluster), cluster_colour(cluster), 2.5)
        if cut:
            self._ring(cut.part, HIGHLIGHT, 6)
            for side in cut.side, ~cut.side:
                self._ring(cut.part[side], PURPLE, 1.5)

    def _ring(self, genes: np.ndarray, colour: str, width: float) -> None:
        low, high = self.rank[genes].min(), self.rank[genes].max() + 1
        strokes(self.ax, boxes(low, high, low, high), colour, width)

    def question(self, index: int) -> Question | None:
        if not isinstance(self.steps[index], Kept | Split):
            return None
        cut = self.steps[index - 1]
        right, wrong = ["It is a cluster", "It is split"][
            :: 1 if isinstance(self.steps[index], Kept) else -1
        ]
        why = f"A cluster needs strictly more than n / 2 = {number(len(cut.part) / 2)}."
        return Question(
            f"The minimum cut of these {len(cut.part):,} genes has "
            f"{counted(cut.size, 'edge')}. What happens to the part?",
            right,
            why,
            {wrong: why},
        )

    def phase(self, index: int) -> object:
        """Each phase ends with a cluster."""
        return index and 1 + len(np.unique(self.kept_at[self.kept_at < index]))
