"""A graph of signed weights: as vertices and edges while it is small, and then as a matrix."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..data.tables import Floats, Ints, Mask
from .canvas import WIDTH
from .captions import number, short, tex
from .marks import blank_panel, boxes, heading, label, strokes
from .style import BLUE, HIGHLIGHT, INK, ORANGE

Names: TypeAlias = Sequence[object] | pd.Index

MOST_DRAWN, MOST_NUMBERED, MOST_CELLS = 12, 16, 90  # vertices, edges, rows
SIGNED = LinearSegmentedColormap.from_list("signed", [ORANGE, "white", BLUE], N=15)


class GraphPanel:
    """Vertices on a ring, in units of inches. Positive edges are blue, negative ones dashed."""

    def __init__(self, figure: Figure, left: float, right: float, names: Names) -> None:
        across, up = WIDTH * (right - left) / 2, figure.get_figheight() * 0.44
        self.ax = blank_panel(figure, left, right, xlim=(-across, across), ylim=(-up, up))
        self.names = [short(name, 7) for name in names]
        self.inside = max(map(len, self.names)) <= 2
        angle = np.pi / 2 + 2 * np.pi * (np.arange(len(names)) + 0.5) / len(names)
        self.outward = np.column_stack([np.cos(angle), np.sin(angle)])
        self.xy = self.outward * (across - (0.45 if self.inside else 0.85), up - 0.36)

    def draw(
        self,
        title: str,
        weights: Floats,
        fills: Sequence[str],
        *,
        active: Mask | None = None,
        side: Mask | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        """Edges that leave `side` are lit. A vertex whose name is empty is left out."""
        ax, names = self.ax, names or self.names
        heading(ax, title)
        i, j = np.nonzero(np.triu(weights, 1))
        live = np.ones(len(i), bool) if active is None else active[i] & active[j]
        strokes(ax, self.xy[np.column_stack([i, j])[~live]], "#E8E8E8", 1, zorder=1)
        i, j = i[live], j[live]
        edges, values = self.xy[np.column_stack([i, j])], weights[i, j]
        numbered = len(edges) <= MOST_NUMBERED and len(names) <= 8
        if side is not None:
            strokes(ax, edges[side[i] != side[j]], HIGHLIGHT, 11 if numbered else 5, zorder=1.5)
        strokes(ax, edges[values < 0], ORANGE, 1.8 if numbered else 0.6, linestyle="--")
        strokes(ax, edges[values > 0], BLUE, 2.5)
        if numbered:
            spots = _clear_spots(tuple(map(tuple, edges.reshape(-1, 4))))
            strokes(
                ax, spots[:, None] + [(-0.05, 0), (0.05, 0)], "white", 16, solid_capstyle="round"
            )
            for (x, y), value in zip(spots, values, strict=True):
                label(ax, x, y, number(value, 2), size=13)
        for vertex, name in enumerate(names):
            if name:
                self._vertex(vertex, name, fills[vertex])

    def _vertex(self, vertex: int, name: str, fill: str) -> None:
        half = 0.06 * (len(name) - 1) + 0.001 if self.inside else 0.001
        pill = [self.xy[vertex] + [(-half, 0), (half, 0)]]
        size = 26 if self.inside else 13
        for colour, width in (INK, size), (fill, size - 3):
            strokes(self.ax, pill, colour, width, solid_capstyle="round", zorder=4, snap=False)
        if self.inside:
            ink = INK if sum(to_rgb(fill)) > 1.8 else "white"
            x, y = self.xy[vertex]
            label(self.ax, x, y, name, color=ink, weight="bold", zorder=5)
        else:
            x, y = self.xy[vertex] + self.outward[vertex] * (0.14, 0.2)
            way = self.outward[vertex, 0]
            align = "center" if abs(way) < 0.1 else "left" if way > 0 else "right"
            label(self.ax, x, y, short(name, 7), ha=align, size=11)


@functools.lru_cache(maxsize=64)
def _clear_spots(edges: tuple[tuple[float, ...], ...]) -> Floats:
    """For each edge's number, the place nearest its middle that is clear of the others."""
    ends = np.reshape(edges, (-1, 2, 2))
    along = ends[:, :1] + np.linspace(0, 1, 41)[:, None] * (ends[:, 1:] - ends[:, :1])
    spots = np.full((len(ends), 2), 99.0)
    for edge, points in enumerate(along):
        tries = points[[20, 18, 22, 16, 24, 14, 26, 12, 28, 10, 30, 8, 32], None]
        others = np.vstack([np.delete(along, edge, axis=0).reshape(-1, 2), spots])
        from_edges = np.linalg.norm(tries - others, axis=2).min(axis=1) / 0.2
        from_spots = np.linalg.norm((tries - spots) * (1, 1.7), axis=2).min(axis=1) / 0.5
        spots[edge] = tries[(from_edges.clip(0, 1) + 3 * from_spots.clip(0, 1)).argmax(), 0]
    return spots


class MatrixPanel:
    """The weights in a fixed order, with a strip of colours beside them. Large ones are sampled."""

    def __init__(
        self, figure: Figure, left: float, right: float, weights: np.ndarray, order: Ints
    ) -> None:
        self.rows = order[np.linspace(0, len(order) - 1, min(len(order), MOST_CELLS)).astype(int)]
        n, cells = len(self.rows), weights[np.ix_(self.rows, self.rows)].astype(float)
        self.ax: Axes = blank_panel(figure, left, right, 0.1, xlim=(-0.15 * n, n), ylim=(n, 0))
        strong = [
            np.quantile(np.abs(part), 0.8) if len(part) else 1
            for part in (cells[cells < 0], cells[cells > 0])
        ]
        image = SIGNED(np.interp(cells, [-2 * strong[0], 0, strong[1]], [0, 0.5, 1]))
        self.ax.imshow(image, extent=(0, n, n, 0))
        self.ax.set(xlim=(-0.15 * n, n), ylim=(n, 0))
        sample = "" if n == len(order) else f" ({n} of {len(order):,} genes)"
        note = f"Blue is positive, orange negative{sample}"
        self.ax.text(0.5, -0.03, note, transform=self.ax.transAxes, ha="center", va="top", size=12)

    def draw(
        self,
        title: str,
        fills: Sequence[str],
        *,
        active: Mask | None = None,
        marked: Mask | None = None,
    ) -> None:
        """Genes that are not `active` fade, and `marked` ones get an arrow."""
        ax, n = self.ax, len(self.rows)
        heading(ax, title)
        if active is not None:
            self._bands(~active[self.rows], 0, n, "white", alpha=0.85, both=True)
        colours = np.asarray(fills)[self.rows]
        for colour in np.unique(colours):
            self._bands(colours == colour, -0.1 * n, -0.01 * n, colour)
        if marked is not None:
            y = np.flatnonzero(marked[self.rows]) + 0.5
            ax.plot(
                np.full(len(y), -0.125 * n),
                y,
                ">",
                color=INK,
                markersize=8 if n < 40 else 5,
                clip_on=False,
            )

    def name_runs(self, labels: Ints, name: Callable[[int], str]) -> None:
        """Write each cluster's name on its longest stretch of the strip, if there is room."""
        shown, n = labels[self.rows], len(self.rows)
        for cluster in np.unique(shown[shown >= 0]):
            top, bottom = _runs(shown == cluster)
            longest = (bottom - top).argmax()
            if bottom[longest] - top[longest] > n / 18 and cluster < 99:
                y = (top[longest] + bottom[longest]) / 2
                label(self.ax, -0.055 * n, y, name(cluster), color="white", size=11, weight="bold")

    def _bands(
        self,
        rows: Mask,
        left: float,
        right: float,
        colour: str,
        alpha: float = 1,
        both: bool = False,
    ) -> None:
        """One shape over all these rows and, with `both`, over their columns too."""
        top, bottom = _runs(rows)
        shapes = boxes(np.full(len(top), left), np.full(len(top), right), top, bottom)
        if both:
            shapes = np.concatenate([shapes, shapes[:, ::-1, ::-1]])
        if len(shapes):
            outline = Path.make_compound_path_from_polys(shapes[:, :4])
            self.ax.add_artist(PathPatch(outline, facecolor=colour, alpha=alpha, linewidth=0))


def _runs(rows: Mask) -> Ints:
    """Where each stretch of true values begins, and where each ends."""
    return np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2).T


def listed(names: Names, chosen: Ints, noun: str = "vertices") -> str:
    """A few names in full, or else a count."""
    text = ", ".join(short(names[i]) for i in chosen[:7])
    return text if len(chosen) <= 6 and len(text) <= 26 else f"{len(chosen):,} {noun}"


def summed(values: Floats) -> str:
    """The terms of a sum that are not 0, as LaTeX."""
    terms = values[values != 0].ravel()
    if len(terms) > 9 or sum(len(tex(value, 3)) for value in terms) > 26:
        return rf"\text{{the sum of {len(terms):,} weights}}"
    return " + ".join(tex(value, 3) for value in terms).replace("+ -", "- ") or "0"


def joint_name(names: Names, chosen: Ints) -> str:
    """One short name for several vertices: "ABC", or "CLN1+2"."""
    if len(chosen) <= 6 and all(len(str(names[i])) == 1 for i in chosen):
        return "".join(str(names[i]) for i in chosen)
    return short(names[chosen[0]], 8) + f"+{len(chosen) - 1}" * (len(chosen) > 1)
