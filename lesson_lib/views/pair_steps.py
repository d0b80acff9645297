"""The steps of pair counting: which pairs are mates, and where."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from .captions import Caption, Formula, short, tex
from .departures import as_held
from .marks import blank_panel, boxes, label, strokes
from .questions import Question, number_question
from .scenes import StepView
from .style import BLUE, HIGHLIGHT, INK, ORANGE, PURPLE
from .tree_steps import pairs_formula

FEW, MOST_CLUSTERS = 10, 6
FILLS = {"": "#E6E6E6", "T": "#A6D4F2", "F": "#FFC98A", "TF": "#D3B5E5"}
WHERE = {1: "the truth", 2: "the found clustering", 3: "both"}


class PairSteps(StepView):
    title = (
        "Pairs of genes that are mates in the truth (T), in the found clustering (F), or in both"
    )

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps, self.start, self.counts = steps, steps[0], steps[-1].counts
        self.n = len(self.start.names)

    def layout(self, figure: Figure) -> None:
        self.ax = blank_panel(figure, 0.01, 0.55)
        self.bars = blank_panel(figure, 0.58, 0.99, title="Pairs of mates", ylim=(3, -0.3))
        self.bars.set_xlim(0, max(sum(self.counts), 1))
        if self.n <= FEW:
            self.ax.set(title="Every pair", xlim=(0, self.n + 2), ylim=(max(self.n, 4), 0))
            for i, name in enumerate(self.start.names):
                label(self.ax, i + 0.1, i + 0.5, short(name, 8), ha="left", weight="bold")
            return
        overlaps = _largest(self.start.truth, self.start.found)
        self.overlaps, (rows, columns) = overlaps.to_numpy(), overlaps.shape
        self.ax.set(
            title="Genes in the largest clusters",
            xlim=(-1.2, max(columns, 3)),
            ylim=(max(rows, 3), -1),
        )
        for row in range(rows):
            label(
                self.ax,
                -0.1,
                row + 0.5,
                f"true {overlaps.index[row]}",
                ha="right",
                color=BLUE,
                size=12,
            )
        for column in range(columns):
            label(
                self.ax,
                column + 0.5,
                -0.4,
                f"found {overlaps.columns[column]}",
                color=ORANGE,
                size=11,
            )

    def draw(self, index: int) -> Caption:
        (self._draw_pairs if self.n <= FEW else self._draw_overlaps)(index)
        self._draw_bars(index)
        if index == 0:
            return Caption(
                "Cluster numbers are arbitrary, so we compare pairs of genes. T will mark the "
                "mates in the truth, and F those in the clustering that was found.",
                pairs_formula(self.n),
            )
        if index in WHERE:
            step, group = self.steps[index], "overlap" if index == 3 else "cluster"
            sizes = np.sort(step.sizes[step.sizes > 1])[::-1]
            terms = [rf"\frac{{{m} \cdot {m - 1}}}{{2}}" for m in sizes[:3]] + [r"\ldots"] * (
                len(sizes) > 3
            )
            name = {1: "n_T", 2: "n_F", 3: "n_{11}"}[index]
            return as_held(
                f"Each {group} of m genes holds m(m − 1)/2 pairs, so {step.pairs:,} pairs "
                f"are mates in {WHERE[index]}.",
                Formula(
                    name, r"\sum \frac{m (m - 1)}{2}", " + ".join(terms) or "0", str(step.pairs)
                ),
                _pairs_in(step),
                step.pairs,
            )
        n11, n10, n01 = self.counts
        sentence = (
            f"That leaves {n10:,} true pairs that were split, and {n01:,} pairs that were "
            "wrongly joined."
        )
        symbols, numbers = (
            r"\frac{n_{11}}{n_{11} + n_{10} + n_{01}}",
            rf"\frac{{{n11}}}{{{n11} + {n10} + {n01}}}",
        )
        value = tex(self.counts.jaccard(), 3) if any(self.counts) else r"\text{undefined}"
        return Caption(sentence, Formula(r"\text{Jaccard}", symbols, numbers, value))

    def _draw_pairs(self, index: int) -> None:
        rows, columns = np.tril_indices(self.n, -1)
        true, found = (
            (x[rows] == x[columns]) & (x[rows] >= 0) for x in (self.start.truth, self.start.found)
        )
        marks = [
            "T" * (t and index > 0) + "F" * (f and index > 1)
            for t, f in zip(true.tolist(), found.tolist(), strict=True)
        ]
        cells = boxes(columns, columns + 1, rows, rows + 1)
        self.ax.add_artist(
            PolyCollection(
                list(cells), facecolors=[FILLS[mark] for mark in marks], edgecolors="white"
            )
        )
        for row, column, mark in zip(rows, columns, marks, strict=True):
            label(self.ax, column + 0.5, row + 0.53, mark)
        if index:
            new = cells[[true, found, true & found, true ^ found][index - 1]]
            strokes(self.ax, new, HIGHLIGHT, 6, clip_on=False)
            strokes(self.ax, new, INK, 1.8, clip_on=False)

    def _draw_overlaps(self, index: int) -> None:
        rows, columns = self.overlaps.shape
        for (row, column), count in np.ndenumerate(self.overlaps):
            label(self.ax, column + 0.5, row + 0.53, str(count))
        row, column = np.indices((rows, columns)).reshape(2, -1)
        ringed = {
            1: (0 * row, 0 * row + columns, row, row + 1),
            2: (column, column + 1, 0 * row, 0 * row + rows),
        }
        if index:
            outline = boxes(*ringed.get(index, (column, column + 1, row, row + 1)))
            strokes(self.ax, outline, {1: BLUE, 2: ORANGE}.get(index, PURPLE), 2.5, clip_on=False)

    def _draw_bars(self, index: int) -> None:
        n11, n10, n01 = self.counts
        bars = [
            ("T", 0, n10 + n11, "in the truth"),
            ("F", n10, n11 + n01, "found"),
            ("TF", n10, n11, "in both"),
        ]
        for row, (mark, left, length, words) in enumerate(bars[:index]):
            strokes(
                self.bars,
                [[(left, row + 0.45), (left + length, row + 0.45)]],
                FILLS[mark],
                22,
                solid_capstyle="butt",
            )
            extra = f"; {length - n11:,} only there" if index == 4 and row < 2 else ""
            label(self.bars, 0, row + 0.05, f"{mark}: {length:,} {words}{extra}", ha="left")

    def question(self, index: int) -> Question | None:
        if index not in WHERE:
            return None
        step = self.steps[index]
        mistakes = [
            (2 * _pairs_in(step), "That counts each pair twice, once from each end."),
            (step.sizes.sum(), "That counts genes, not pairs."),
            (comb(self.n, 2), "That is every pair, mates or not."),
        ]
        return number_question(
            f"How many pairs are mates in {WHERE[index]}?",
            _pairs_in(step),
            "A group of m holds m(m − 1)/2.",
            mistakes,
        )

    def phase(self, index: int) -> object:
        return index > 0, index > 3


def _pairs_in(step: Any) -> int:
    return sum(comb(size, 2) for size in step.sizes.tolist())


def _largest(truth: np.ndarray, found: np.ndarray) -> pd.DataFrame:
    """How many genes each of the largest true clusters shares with each of the largest found."""
    rows, columns = (
        np.sort(pd.Series(x[x >= 0]).value_counts().index[:MOST_CLUSTERS]) for x in (truth, found)
    )
    return pd.DataFrame(
        [[np.sum((truth == r) & (found == c)) for c in columns] for r in rows], rows, columns
    )
