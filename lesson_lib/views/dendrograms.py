"""Draw a rooted tree, whole or in part."""

import functools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path

from ..algorithms.tree import Tree
from ..data.labels import Labels, as_named
from ..data.tables import Ints
from .canvas import new_figure, picture
from .captions import by_title, number, short
from .marks import panel, strokes
from .style import CLUSTERS, GREY, HIGHLIGHT, INK, cluster_colour


class Dendrogram:
    """Where each node goes. The leaves stand at x = 0, 1, 2, ...; join t makes node n + t."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.order, self.y = tree, tree.order, tree.heights
        self.n, self.children = len(self.order), tree.children
        x = np.argsort(self.order).tolist()
        first, last, parent = list(x), list(x), np.full(len(self.y), len(self.y))
        for node, (left, right) in self.children.items():
            x.append((x[left] + x[right]) / 2)
            first.append(first[left])
            last.append(last[right])
            parent[left] = parent[right] = node
        self.x, self.first, self.last = np.array(x), np.array(first), np.array(last)
        self.size, self.parent = self.last - self.first + 1, parent
        self.colour = self._lasting_colours()
        self.width = 2.5 if self.n <= 20 else 1.6 if self.n <= 100 else 0.8
        left, right = tree.linkage[:, :2].astype(int).T
        joins = np.arange(self.n, len(self.y))
        corners = [(left, left), (left, joins), (right, joins), (right, right)]
        self.elbows = np.array([(self.x[i], self.y[j]) for i, j in corners]).transpose(2, 0, 1)

    def _lasting_colours(self) -> Ints:
        """The larger child hands its colour to its parent, so a cluster keeps it as it grows."""
        colour, used = np.zeros(len(self.y), dtype=int), 0
        for node, pair in reversed(self.children.items()):
            smaller, larger = sorted(pair, key=lambda child: (self.size[child], -child))
            used += self.size[smaller] > 1
            colour[larger], colour[smaller] = colour[node], used
        colour[: self.n] = -1
        return colour

    def clusters(self, joins: int) -> Ints:
        """The top nodes after this many joins, from left to right."""
        tops = np.flatnonzero(self.parent[: self.n + joins] >= self.n + joins)
        return tops[np.argsort(self.first[tops])]

    def members(self, node: int) -> Ints:
        return self.order[self.first[node] : self.last[node] + 1]

    def set_axes(self, ax: Axes, height: str = "height", names: bool = True) -> None:
        """Limits, labels and, if they fit, the leaves' names."""
        low, high = min(self.y.min(), 0), self.y.max()
        ax.set(xlim=(-0.7, self.n - 0.3), ylim=(low, high + (0.1 * (high - low) or 1)))
        ax.set_ylabel(height)
        ax.spines["bottom"].set_visible(False)
        ax.tick_params(axis="x", length=0, pad=7)
        points_a_leaf = 720 * ax.get_position().width / (self.n + 0.4)
        if not names or points_a_leaf < 7:
            ax.set(xticks=[], xlabel=f"{self.n:,} leaves" if names else "")
            return
        texts = [short(name, 11) for name in self.tree.leaves]
        upright = 9 * max(map(len, texts)) < points_a_leaf
        size = 14 if upright else min(11, points_a_leaf)
        ax.set_xticks(range(self.n), texts, rotation=0 if upright else 90, size=size)

    def draw(self, ax: Axes, joins: int | None = None, above: str | None = None) -> None:
        """Colour the clusters that the first `joins` make; draw the other joins in `above`."""
        joins = self.n - 1 if joins is None else joins
        tops = self.clusters(joins)
        owner = tops[np.searchsorted(self.first[tops], self.x[self.n :][:joins], "right") - 1]
        colours = to_rgba_array(CLUSTERS)[self.colour[owner] % len(CLUSTERS)]
        if above:
            colours = np.vstack([colours, np.tile(to_rgba(above), (self.n - 1 - joins, 1))])
        # Agg paints many short paths twice as fast as one long one, and snaps them to pixels.
        elbows = PathCollection(self._paths[: len(colours)], facecolors="none", edgecolors=colours)
        elbows.set(linewidth=self.width, capstyle="projecting", joinstyle="miter", zorder=2)
        ax.add_artist(elbows)

    @functools.cached_property
    def _paths(self) -> list[Path]:
        return [Path(elbow) for elbow in self.elbows]

    def mark(self, ax: Axes, join: int) -> None:
        elbow = self.elbows[join : join + 1]
        strokes(ax, elbow, HIGHLIGHT, 10, zorder=1)
        strokes(ax, elbow, INK, 2.5, zorder=3)

    def node_names(self) -> list[str]:
        """Clusters of one-letter leaves are called AB, ABC, ...; any others t1, t2, ..."""
        names = [str(name) for name in self.tree.names]
        letters = self.n <= 6 and all(len(name) == 1 and name.isalpha() for name in names)
        for node in self.children:
            spelled = "".join(sorted(names[leaf] for leaf in self.members(node))) if letters else ""
            names.append(spelled or f"t{node - self.n + 1}")
        return names


def room_for_names(names: pd.Index, figure_height: float = 3.7) -> float:
    """The share of a figure's height to leave below a dendrogram."""
    longest = max(len(short(name, 11)) for name in names[:100]) if len(names) <= 100 else 2
    return (0.22 + 0.105 * max(longest, 2)) / figure_height


def label_colours(labels: Labels, names: pd.Index, order: Ints) -> tuple[list[str], list[Patch]]:
    """A colour for each name, taken in `order`, and the entries of a legend."""
    if isinstance(labels, pd.Series) and len(labels) > len(names):  # some genes were screened out
        labels = labels[labels.index.isin(names)]
    codes, kinds = pd.factorize(as_named(labels, names).iloc[order], sort=True)
    legend = [Patch(color=cluster_colour(i), label=short(kind)) for i, kind in enumerate(kinds)]
    return [cluster_colour(code) for code in codes.tolist()], legend


def label_strip(ax: Axes, colours: list[str]) -> None:
    """A coloured tile under each leaf."""
    low, high = ax.get_ylim()
    depth = 0.09 * (high - low)
    ax.bar(range(len(colours)), -depth, 1, low - depth / 5, color=colours, linewidth=0)
    ax.set(ylim=(low - 1.2 * depth, high), yticks=[y for y in ax.get_yticks() if low <= y <= high])


@picture
def dendrogram(
    trees: Tree | dict[str, Tree], k: int | None = None, labels: Labels = None
) -> tuple[Figure, str]:
    """One tree, or several under their titles. Colour a cut at `k`, or show known `labels`."""
    titled = by_title(trees)
    figure, told = new_figure(), []
    share = (0.99 if labels is None else 0.87) / len(titled)
    for place, (title, tree) in enumerate(titled.items()):
        named = labels is None or len(tree.names) * len(titled) <= 60
        bottom = room_for_names(tree.names) if named else 0.05
        ax = panel(figure, place * share + 0.085, (place + 1) * share, bottom, title=title)
        shape = Dendrogram(tree)
        shape.set_axes(ax, names=named)
        sizes = tree.cut(k=k).value_counts().tolist() if k is not None else []
        shape.draw(ax, shape.n - k if k else 0, above=GREY if k else INK)
        if labels is not None:
            colours, legend = label_colours(labels, tree.names, shape.order)
            label_strip(ax, colours)
        cut = f", cut into groups of {', '.join(map(str, sizes[:12]))}" if sizes else ""
        cut += ", …" if len(sizes) > 12 else ""
        told.append(
            f"{title or 'Dendrogram'}: {shape.n:,} leaves, root at {number(shape.y[-1], 3)}{cut}."
        )
    if labels is not None:
        figure.legend(handles=legend, loc="center right", handlelength=1, borderaxespad=0.1)
    return figure, " ".join(told)
