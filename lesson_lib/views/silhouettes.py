"""The silhouette plot, and the steps of one gene's score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..data.labels import Labels, as_labels
from ..data.tables import Floats, Ints, Table
from ..measures.silhouette import silhouette
from .canvas import new_figure, picture
from .captions import Caption, Formula, counted, fixed, listed, number, short, tex
from .departures import as_held
from .marks import label, panel, strokes
from .questions import Question, number_question
from .scenes import StepView
from .style import GREY, HIGHLIGHT, INK, cluster_colour

MOST_ROWS = 7


def set_axes(ax: Axes, genes: int) -> None:
    ax.set(
        xlim=(-1, 1),
        ylim=(genes - 0.5, -0.5),
        yticks=[],
        xlabel="silhouette",
        ylabel="genes, by cluster",
    )
    ax.axvline(0, color=GREY, lw=1)


def draw_bars(ax: Axes, scores: Floats, cluster: Ints, shown: Any = slice(None)) -> Ints:
    """A bar a gene, each cluster's best first. Gives the row of each gene."""
    row = np.argsort(np.lexsort((-scores, cluster)))
    bars = np.transpose([[0 * scores, row], [scores, row]], (2, 0, 1))[shown]
    width = 72 * ax.bbox.height / ax.figure.dpi / len(scores) * (0.8 if len(scores) < 60 else 1.3)
    colours = np.array([cluster_colour(label) for label in cluster[shown].tolist()])
    for colour in np.unique(colours):
        strokes(ax, bars[colours == colour], colour, width, solid_capstyle="butt")
    return row


@picture
def silhouette_plot(D: Table, labels: Labels) -> tuple[Figure, str]:
    """A bar for each gene, grouped by cluster, with the mean as a dashed line."""
    scores, figure = silhouette(D, labels), new_figure()
    ax = panel(figure, 0.2, 0.85, 0.16, 0.97)
    set_axes(ax, len(scores))
    draw_bars(ax, scores.to_numpy(), as_labels(labels, scores.index).to_numpy())
    ax.axvline(scores.mean(), color=INK, linestyle="--", lw=1.5)
    return (
        figure,
        f"Silhouette plot. The mean (dashed) is {fixed(scores.mean())}, with "
        f"{counted((scores < 0).sum(), 'gene')} of {len(scores):,} below 0.",
    )


class SilhouetteSteps(StepView):
    title = "One gene's distances to each cluster, beside the silhouette plot"

    def __init__(self, steps: Sequence[Any]) -> None:
        start, own, others, nearest, one, _ = steps
        self.cluster, self.gene, self.distances = start.cluster, start.gene, start.distances
        self.name, self.own = str(start.names[self.gene]), self.cluster[self.gene]
        self.a, self.means, self.b, self.score, self.scores = (
            own.a,
            others.means,
            nearest.b,
            one.score,
            steps[-1].scores,
        )
        closest = np.argsort(self.means, kind="stable")[:-1][: MOST_ROWS - 1]
        self.rows, self.next = [self.own, *sorted(closest)], closest[0]

    def layout(self, figure: Figure) -> None:
        self.ax = panel(
            figure,
            0.13,
            0.6,
            xlim=(0, 1.1 * self.distances.max() or 1),
            ylim=(len(self.rows) - 0.5, -0.9),
        )
        self.ax.set(title=f"Seen from {short(self.name)}", xlabel="distance")
        self.ax.set_yticks(
            range(len(self.rows)), ["its own", *(f"cluster {c}" for c in self.rows[1:])]
        )
        for row, cluster in enumerate(self.rows):
            apart = self._to(cluster)
            self.ax.plot(
                apart,
                [row] * len(apart),
                "o",
                color=cluster_colour(cluster),
                ms=11 if len(apart) < 10 else 4,
                alpha=0.7,
                clip_on=False,
            )
        self.plot = panel(figure, 0.67, 0.97, title="Silhouette plot")
        set_axes(self.plot, len(self.cluster))

    def draw(self, index: int) -> Caption:
        for row, cluster in enumerate(self.rows[: [0, 1, MOST_ROWS][min(index, 2)]]):
            name = "a = " if not row else "b = " if cluster == self.next and index > 2 else ""
            mean = {"a = ": self.a, "b = ": self.b, "": self.means[cluster]}[name]
            tick = [[(mean, row - 0.22), (mean, row + 0.22)]]
            if {1: not row, 2: row, 3: cluster == self.next}.get(index):
                strokes(self.ax, tick, HIGHLIGHT, 13)
            strokes(self.ax, tick, INK, 3)
            label(self.ax, mean, row - 0.3, name + number(mean, 3), va="bottom", size=12)
        if index > 3:
            rows = draw_bars(
                self.plot, self.scores, self.cluster, [self.gene] if index == 4 else slice(None)
            )
            self.plot.plot(
                self.score,
                rows[self.gene],
                "o",
                mfc=HIGHLIGHT,
                mec=INK,
                ms=11,
                clip_on=False,
                zorder=4,
            )
        return self._captions()[index]

    def _captions(self) -> list[Caption]:
        n, mates, neighbours = len(self.cluster), self._to(self.own), self._to(self.next)
        a, b, others = self.a, self.b, np.sort(self.means)[:-1]
        own_mean, s = mates.sum() / max(len(mates), 1), self._worked_score()
        verdict = (
            "is alone in its cluster, so by convention it scores 0" if not len(mates)
            else "is closer to its own cluster than to any other, so it scores above 0" if b > a
            else "is no closer to its own cluster than to another, so it may be misplaced"
        )  # fmt: skip
        score = (
            rf"\frac{{{tex(b)} - {tex(a)}}}{{\max({tex(a)}, {tex(b)})}}"
            if len(mates) and a != b
            else "0"
        )
        return [
            Caption(
                f"Each dot is another gene, at its distance from {self.name}, in its "
                "cluster's row.",
                Formula(r"\text{dots}", "n - 1", f"{n} - 1", str(n - 1)),
            ),
            as_held(
                f"{self.name} has {counted(len(mates), 'mate')}. It leaves itself out of the mean.",
                _mean("a", mates, a),
                own_mean,
                a,
            ),
            Caption(
                f"It has a mean distance to each other cluster too. The formula is for cluster "
                f"{self.next}.",
                _mean(r"\text{mean}", neighbours, others[0]),
            ),
            as_held(
                f"Cluster {self.next} is the nearest, so it is where {self.name} would go instead.",
                Formula("b", r"\text{least mean}", rf"\min({listed(others, ', ')})", tex(b)),
                others[0],
                b,
            ),
            as_held(
                f"{self.name} {verdict}.",
                Formula("s", r"\frac{b - a}{\max(a, b)}", score, tex(self.score, 3)),
                s,
                self.score,
            ),
            Caption(
                "Every gene is scored in the same way. Their mean is a score for the "
                "whole clustering.",
                Formula(
                    r"\bar s",
                    r"\frac{\sum s}{n}",
                    rf"\frac{{{tex(self.scores.sum())}}}{{{n}}}",
                    tex(self.scores.mean(), 3),
                ),
            ),
        ]

    def _worked_score(self) -> float:
        larger = max(self.a, self.b)
        return (self.b - self.a) / larger if larger and len(self._to(self.own)) else 0

    def _to(self, cluster: int) -> Floats:
        return self.distances[
            (self.cluster == cluster) & (np.arange(len(self.cluster)) != self.gene)
        ]

    def question(self, index: int) -> Question | None:
        a, b, others = self.a, self.b, self.means[np.isfinite(self.means)]
        if index == 3:
            mistakes = [
                (others.mean(), "That averages the other clusters; b looks only at the nearest."),
                (others.max(), "That is the farthest cluster."),
                (self._to(self.next).min(), "That is one gene's distance; b is a mean."),
            ]
            return number_question(
                "What is b?",
                others.min(),
                "It is the least of the other clusters' means.",
                mistakes,
            )
        if index == 4 and a and b:
            mistakes = [
                (-self._worked_score(), "The subtraction is b − a."),
                ((b - a) / min(a, b), "Divide by the larger of a and b."),
                (b - a, "That still has to be divided by the larger of a and b."),
            ]
            return number_question(
                f"a = {number(a)} and b = {number(b)}. What is the score?",
                self._worked_score(),
                "Dividing keeps it between −1 and 1.",
                mistakes,
            )
        return None

    def phase(self, index: int) -> object:
        return index > 0, index > 4


def _mean(name: str, values: Floats, mean: float) -> Formula:
    numbers = rf"\frac{{{listed(values, ' + ')}}}{{{len(values)}}}" if len(values) else "0"
    return Formula(name, r"\frac{\text{sum of distances}}{\text{their number}}", numbers, tex(mean))
