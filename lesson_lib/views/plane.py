"""Genes as points in a plane, with the centres of their clusters."""

import functools
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox, offset_copy

from ..algorithms.points import Points
from ..data.tables import Floats, Ints
from .captions import short
from .marks import padded, panel, strokes
from .style import CLUSTERS, GREY, HIGHLIGHT, INK, cluster_colour

FEW = 30  # genes that can each have a name and a line to their centre
MOST_DOTS = 4000
Corner = tuple[int, int]
CORNERS: list[Corner] = [(1, 1), (-1, 1), (1, -1), (-1, -1)]


class Plane:
    """With one condition the genes lie on a line. With over two, they cast a shadow on the
    plane along which they vary most, and the title says so."""

    def __init__(self, x: Floats, origin: Floats, names: pd.Index, conditions: pd.Index) -> None:
        (self.n, self.m), self.names = x.shape, [short(name) for name in names]
        self.axis_names = [
            short(c, 20) if isinstance(c, str) else f"column {c}" for c in conditions
        ]
        self.basis, self.title = np.eye(self.m, 2), ""
        self.offset = origin @ self.basis
        if self.m > 2:
            self.basis, share = _widest_plane(x)
            self.offset = -x.mean(axis=0) @ self.basis
            self.axis_names = ["principal axis 1", "principal axis 2"]
            self.title = f"{self.m:,} columns projected: {share:.0%} of the variance"
        self.xy = self.place(x)
        if self.m == 1:
            self.offset[1] = -0.16  # centres go under the line of genes
        self.drawn = np.arange(0, self.n, -(-self.n // MOST_DOTS))
        self.size = 10 if self.n <= FEW else 5 if self.n <= 1000 else 3

    @classmethod
    def of(cls, points: Points) -> "Plane":
        return cls(points.x, points.origin, points.names, points.conditions)

    def place(self, x: Floats) -> Floats:
        return x @ self.basis + self.offset

    def layout(
        self, figure: Figure, left: float, right: float, also: Floats | None = None, title: str = ""
    ) -> None:
        """Axes to one scale, so that what looks nearest is nearest. They take in `also` too."""
        thinned = f" ({len(self.drawn):,} genes drawn)" if self.n > MOST_DOTS else ""
        self.ax = ax = panel(figure, left, right, 0.6 / figure.get_figheight(), 0.91)
        ax.set_title((title or self.title) + thinned, size=12 if thinned else 14)
        ax.set_xlabel(self.axis_names[0])
        seen = self.xy if also is None else np.vstack([self.xy, also])
        limits = np.array([padded(values, 0.11) for values in seen.T])
        if self.m == 1:
            ax.set(xlim=limits[0], ylim=(-0.28, 1.1), yticks=[])
            ax.spines["left"].set_visible(False)
        else:
            pixels = np.array(ax.bbox.size)
            half = pixels / 2 * (np.ptp(limits, axis=1) / pixels).max()
            xlim, ylim = limits.mean(axis=1, keepdims=True) + np.outer(half, [-1, 1])
            ax.set(xlim=xlim, ylim=ylim, ylabel=self.axis_names[1])
        self.beside = {
            (dx, dy): offset_copy(ax.transData, figure, 8 * dx, 3 * dy, "points")
            for dx, dy in CORNERS
        }
        self.named = self._with_room_for_names() if self.n <= FEW else {}

    def dots(self, xy: Floats, colour: str, size: float, **style: Any) -> None:
        style = {"marker": "o", "mew": 0, "zorder": 3, "ls": "", **style}
        self.ax.add_artist(Line2D(*np.reshape(xy, (-1, 2)).T, color=colour, ms=size, **style))

    def genes(self, labels: Ints | None = None) -> None:
        """Grey until they have labels."""
        tones = np.full(self.n, -1) if labels is None else labels
        tones = np.where(tones < 0, -1, tones % len(CLUSTERS))[self.drawn]
        for tone in np.unique(tones):
            self.dots(self.xy[self.drawn[tones == tone]], cluster_colour(tone), self.size)
        self.name_genes()

    def name_genes(self) -> None:
        for gene, corner in self.named.items():
            self._name(gene, corner)

    def halo(self, xy: Floats, size: float | None = None) -> None:
        self.dots(xy, HIGHLIGHT, size or 2.4 * self.size, zorder=1)

    def spokes(self, labels: Ints, centres: Floats) -> None:
        if self.n <= FEW:
            for j, centre in enumerate(centres):
                paths = [(gene, centre) for gene in self.xy[labels == j]]
                strokes(self.ax, paths, cluster_colour(j), 1.3)

    def centres(self, centres: Floats) -> None:
        """Numbered squares. Too many to tell apart are plain."""
        if len(centres) > 2 * len(CLUSTERS):
            self.dots(centres, INK, 6, marker="s", zorder=5)
            return
        for j, xy in enumerate(centres):
            self.dots(xy, cluster_colour(j), 14, marker="s", mec=INK, mew=1.3, zorder=5)
            self.dots(xy, "white", 9 + 2 * (j > 9), marker=_numeral(j), snap=False, zorder=5)

    def moves(self, before: Floats, after: Floats) -> None:
        """A trail from where each centre was."""
        paths = np.stack([before, after], axis=1)[(before != after).any(axis=1)]
        strokes(self.ax, paths, HIGHLIGHT, 9, zorder=1)
        strokes(self.ax, paths, INK, 1.8, zorder=4)
        self.dots(paths[:, 0], "none", 10, marker="s", mec=INK, mew=1.3, zorder=4)

    def borders(self, centres: Floats) -> None:
        """The lines on which two centres tie for nearest. In a shadow they would mislead."""
        if self.m != 2 or len(centres) > len(CLUSTERS):
            return
        reach, paths = 3 * np.ptp(self.ax.get_xlim()), []
        for a, b in zip(*np.triu_indices(len(centres), 1), strict=True):
            if not (gap := centres[b] - centres[a]).any():
                continue
            middle, along = centres[a] + gap / 2, gap[::-1] * (-1, 1) / np.hypot(*gap)
            low, high = -reach, reach
            for other in np.delete(centres, [a, b], axis=0):  # each cuts off the part nearer to it
                away = other - centres[a]
                slope, room = along @ away, (centres[a] + away / 2 - middle) @ away
                if slope > 0:
                    high = min(high, room / slope)
                elif slope < 0:
                    low = max(low, room / slope)
                elif room < 0:
                    high = -reach
            if low < high:
                paths.append([middle + low * along, middle + high * along])
        strokes(self.ax, paths, GREY, 1, linestyle="--", zorder=0)

    def _name(self, gene: int, corner: Corner) -> Text:
        (x, y), (dx, dy), where = self.xy[gene], corner, self.beside[corner]
        ha, va = "left" if dx > 0 else "right", "bottom" if dy > 0 else "top"
        return self.ax.text(
            x, y, self.names[gene], size=12, ha=ha, va=va, transform=where, zorder=7
        )

    def _with_room_for_names(self) -> dict[int, Corner]:
        """A name faces away from the nearest genes, since their centre will lie among them."""
        named, taken, room = {}, list[Bbox](), self.ax.bbox
        for gene, xy in enumerate(self.xy):
            nearest = self.xy[np.argsort(np.hypot(*(self.xy - xy).T), kind="stable")[:4]]
            corners = CORNERS[:2] if self.m == 1 else CORNERS
            for corner in sorted(corners, key=(nearest.mean(axis=0) - xy).dot):
                text = self._name(gene, corner)
                box = text.get_window_extent()
                text.remove()
                inside = room.contains(*box.min) and room.contains(*box.max)
                if inside and not box.count_overlaps(taken):
                    named[gene] = corner
                    taken.append(box)
                    break
        return named


def _widest_plane(x: Floats) -> tuple[Floats, float]:
    """The first two principal axes of up to 1,000 genes, and their share of all the variance."""
    centred = x - x.mean(axis=0)
    axes = np.linalg.svd(centred[:: -(-len(x) // 1000)], full_matrices=False).Vh[:2]
    axes = np.vstack([axes, np.zeros((2 - len(axes), x.shape[1]))])
    axes *= np.sign([[axis[np.abs(axis).argmax()]] for axis in axes])  # the same on any machine
    total = (centred**2).sum()
    return axes.T, ((centred @ axes.T) ** 2).sum() / total if total else 1


@functools.cache
def _numeral(value: int) -> Path:
    path = TextPath((0, 0), str(value), prop=FontProperties(family=["DejaVu Sans"], weight="bold"))
    return path.transformed(Affine2D().translate(*-path.get_extents().get_points().mean(axis=0)))
