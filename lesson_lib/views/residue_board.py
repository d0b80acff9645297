"""A submatrix: its values, its residues, and a bar for the score of each row and column."""

import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ..algorithms.node_moves import Move
from ..algorithms.submatrix import COLUMNS, ROWS, Submatrix
from ..data.tables import Floats, Ints, Mask
from .captions import Formula, number, short, tex
from .cells import ABSENT, INVENTED_SHADES, VALUE_SHADES, brief, paint, shaded, signed, write
from .marks import blank_panel, boxes, label, strokes
from .style import BLUE, GREY, INK, ORANGE, PALE

NAMED_ROWS, NAMED_COLUMNS = 10, 6
MOST_BANDS = 60  # a taller table is shown by a sample of its rows
BOTTOM, TOP = 0.26, 0.84


class ResidueBoard:
    def __init__(self, frame: pd.DataFrame, start: Submatrix) -> None:
        self.frame = frame
        self.named = len(frame) <= NAMED_ROWS and frame.shape[1] <= NAMED_COLUMNS
        self.sampled = len(frame) > MOST_BANDS
        self.queue = np.random.default_rng(0).permutation(len(frame))
        sample = frame.to_numpy()[:: 1 + len(frame) // 500]
        self.range = np.nanquantile(sample if np.isfinite(sample).any() else frame, [0.01, 0.99])
        # One colour scale for a whole run, so that the residues are seen to fade.
        spread = np.abs(start.trial_residues(ROWS))
        self.limit = float(np.nanquantile(spread, 0.95)) or float(np.nanmax(spread))

    def layout(self, figure: Figure, left: float, right: float) -> None:
        def at(share: float) -> float:
            return left + share * (right - left)

        self.values = blank_panel(figure, at(0.1), at(0.4), BOTTOM, TOP)
        self.residues = blank_panel(figure, at(0.43), at(0.78), BOTTOM, TOP)
        self.bars = (
            blank_panel(figure, at(0.79), at(1), BOTTOM, TOP, xlim=(0, 1.5)),
            blank_panel(figure, at(0.43), at(0.78), 0.01, BOTTOM - 0.015, ylim=(1.5, 0)),
        )
        n, m = self.frame.shape
        self.bars[COLUMNS].set_xlim(0, m)
        for share, title in (0.25, "Values"), (0.605, "Residues"), (0.895, "Row score d(i)"):
            figure.text(at(share), 0.955, title, ha="center", va="center", size=14)
        figure.text(at(0.38), 0.09, "Column score e(j)", ha="right", va="center", size=14)
        if self.named:
            for ax in self.values, self.residues:
                for j, name in enumerate(self.frame.columns):
                    text, place = short(name, 20 // m), ((j + 0.5) / m, 1.06)
                    label(ax, *place, text, size=11, transform=ax.transAxes)
            return
        for ax, text in (self.values, "dark is high"), (self.residues, "blue −, red +"):
            label(ax, 0.5, 1.06, text, size=11, transform=ax.transAxes)
        figure.text(at(0.25), 0.21, f"the table's {m:,} columns", ha="center", va="center", size=11)
        rows = "a sample of rows,\nworst on top" if self.sampled else f"{n} rows"
        figure.text(at(0.055), 0.55, rows, ha="center", va="center", size=12, rotation=90)

    def draw(
        self,
        block: Submatrix,
        move: Move | None = None,
        invented: Mask | None = None,
        line: tuple[str, float] | None = None,
    ) -> None:
        """`move` is about to be made; `line` is a named threshold to draw in place of H."""
        r, scores = self._scored(block, move)
        marked = [np.zeros(size, bool) for size in self.frame.shape]
        if move:
            marked[move.axis][move.positions] = True
        rows = self._rows_to_show(scores[ROWS], block.marks[ROWS] != 0, marked[ROWS])
        scores[ROWS], marked[ROWS] = scores[ROWS][rows], marked[ROWS][rows]
        member = [block.marks[ROWS][rows] != 0, block.marks[COLUMNS] != 0]

        values, inside = block.matrix[rows], np.outer(*member)
        colours = shaded(values, self.range[0], self.range[1], VALUE_SHADES)
        colours[~inside] = ABSENT
        if invented is not None:
            fake = invented[rows] & inside
            colours[fake] = shaded(values[fake], self.range[0], self.range[1], INVENTED_SHADES)
        paint(self.values, colours)
        paint(self.residues, signed(r[rows], self.limit))
        if self.named:
            write(self.values, values, 12, np.where(inside, INK, GREY))
            write(self.residues, r, 12)
            for i, name in enumerate(self.frame.index):
                inverted = block.marks[ROWS][i] < 0 or (move and move.mark < 0 and marked[ROWS][i])
                text = "−" + short(name, 5) if inverted else short(name, 6)
                colour = INK if member[ROWS][i] else GREY
                label(self.values, -0.1, i + 0.54, text, ha="right", size=12, color=colour)
        self.bars[ROWS].set_ylim(len(rows), 0)
        name, level = line or ("H", block.H)
        longest = max(np.nanmax(scores[ROWS]), np.nanmax(scores[COLUMNS]), level)
        if move and move.mark and level:  # far outsiders would dwarf the bars that decide
            longest = min(longest, 4 * level)
        for axis in ROWS, COLUMNS:
            self._draw_bars(axis, scores[axis], member[axis], marked[axis], longest, level, block.H)
        at = level / (longest or 1) if block.H else 0
        label(self.bars[ROWS], at, -0.06 * len(rows), name, size=12)
        label(self.bars[COLUMNS], -0.01 * len(r.T), at, name, ha="right", size=12)
        if move:
            self._outline(move.axis, marked[move.axis], len(rows))

    def _scored(self, block: Submatrix, move: Move | None) -> tuple[Floats, list[Floats]]:
        """The members' residues and scores by position; in an addition, the outsiders' too."""
        r = np.full(self.frame.shape, np.nan)
        scores = [np.full(size, np.nan) for size in self.frame.shape]
        if move and move.mark:
            trial = block.trial_residues(move.axis, move.mark)
            (r, r.T)[move.axis][:, block.members[1 - move.axis]] = trial
            scores[move.axis] = np.mean(trial**2, axis=1)
        r[np.ix_(*block.members)] = block.residues if block.H else 0
        for axis in ROWS, COLUMNS:
            scores[axis][block.members[axis]] = block.scores(axis) if block.H else 0
        return r, scores

    def _rows_to_show(self, scores: Floats, member: Mask, marked: Mask) -> Ints:
        if not self.sampled:
            return np.arange(len(scores))
        # A row that is in the sample stays in it until it goes, so the picture does not flicker.
        sample = self.queue[(member | marked)[self.queue]][: MOST_BANDS - 2]
        worst = np.nanargmax(np.where(member, scores, np.nan))
        rows = np.unique([*sample, worst, *np.flatnonzero(marked)[:1]])
        return rows[np.argsort(-scores[rows], kind="stable")]

    def _draw_bars(
        self,
        axis: int,
        scores: Floats,
        member: Mask,
        marked: Mask,
        longest: float,
        level: float,
        H: float,
    ) -> None:
        ax, at = self.bars[axis], np.flatnonzero(~np.isnan(scores))
        order = slice(None, None, 1 if axis == ROWS else -1)  # columns are rows, turned
        lengths, gap = np.minimum(scores[at] / (longest or 1), 1), 0.12 * (len(scores) <= 30)
        outlines = boxes(0 * lengths, lengths, at + gap, at + 1 - gap)[..., order]
        for chosen, colour in (~member, PALE), (member, BLUE), (marked, ORANGE):
            bars = list(outlines[chosen[at]])
            if bars:
                ax.add_artist(PolyCollection(bars, facecolors=colour, linewidths=0, snap=True))
        cut = level / (longest or 1) if H else 0
        line = np.array([[(cut, 0), (cut, len(scores))]])[..., order]
        strokes(ax, line, INK, 1.5, linestyle=(0, (3, 2)), clip_on=False)
        for k in range(len(at)) if self.named else [int(scores[at].argmax())]:
            score, end = scores[at[k]], max(lengths[k], cut) + 0.04
            text = brief(score, score / 10) if self.named else number(score, 3)
            if axis == ROWS:
                label(ax, end, at[k] + 0.54, text, ha="left", size=11)
            else:
                label(
                    ax,
                    at[k] + 0.5,
                    end + (0.04 if self.named else 0.14),
                    text,
                    va="top",
                    size=min(11, 70 // len(text)),
                )

    def _outline(self, axis: int, marked: Mask, height: int) -> None:
        edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).T
        zero = np.zeros(edges.shape[1])
        if axis == ROWS:
            outlines = boxes(zero, zero + self.frame.shape[1], *edges)
        else:
            outlines = boxes(edges[0], edges[1], zero, zero + height)
        for ax in self.values, self.residues:
            strokes(ax, outlines, INK, 2.5 if self.named else 1, clip_on=False)


def h_formula(block: Submatrix) -> Formula:
    n, m = block.shape
    numbers = rf"\frac{{{tex(block.H * n * m)}}}{{{n} \times {m}}}"
    return Formula("H", r"\frac{1}{{|I|}\,{|J|}} \sum r_{ij}^2", numbers, tex(block.H))
