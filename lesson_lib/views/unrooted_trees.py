"""Draw a tree of branch lengths, whole or in part."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from ..algorithms.unrooted_tree import UnrootedTree
from .canvas import new_figure, picture
from .captions import by_title, number, short
from .marks import blank_panel, label, on_white, padded, strokes
from .style import BLUE, GREY, HIGHLIGHT, INK, ORANGE, PALE, PURPLE

MOST_NAMES = 24


class BranchDrawing:
    """Up to six leaves radiate from the middle. More get one row each, to keep names apart.

    A negative branch is dashed and orange, and as long as its size.
    """

    def __init__(self, tree: UnrootedTree) -> None:
        self.tree, self.n = tree, len(tree.names)
        self.radial, self.named = self.n <= 6, self.n <= MOST_NAMES
        self.lengths = np.array([branch.length for branch in tree.branches])
        self.below = tree.below if self.radial else _hung_from_longest_twig(tree)
        inner = [f"t{count + 1}" for count in range(len(self.below))]
        self.names = [str(name) for name in tree.names] + inner
        self.at, self.direction = np.zeros((2, len(self.names), 2))
        self._place_nodes()
        ends = self.at[np.array([branch[:2] for branch in tree.branches], int).reshape(-1, 2)]
        bend = ends[:, :1].copy()
        if not self.radial:
            ends = np.where(ends[:, :1, :1] > ends[:, 1:, :1], ends[:, ::-1], ends)
            bend = np.stack([ends[:, :1, 0], ends[:, 1:, 1]], axis=2)
        self.paths = np.concatenate([ends[:, :1], bend, ends[:, 1:]], axis=1)

    def _place_nodes(self) -> None:
        """Each subtree gets a run of rows, or of directions, as wide as its share of the leaves."""
        size, start = np.ones(len(self.names)), np.zeros(len(self.names))
        for node, branches in self.below.items():
            size[node] = sum(size[child] for child, _ in branches)
        # Even a branch of length 0 must be seen, and have room for its number.
        shortest = (np.abs(self.lengths).max(initial=0) or 1) * (0.2 if self.radial else 1e-6)
        for node in reversed(self.below):
            edge = start[node]
            for child, length in self.below[node]:
                start[child], edge = edge, edge + size[child]
                turn = 0.5 + (start[child] + size[child] / 2 - 1) / self.n if self.radial else 0
                self.direction[child] = np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)
                reach = max(abs(length), shortest * (1.5 if child in self.below else 1))
                self.at[child] = self.at[node] + reach * self.direction[child]
        if not self.radial:
            self.at[:, 1] = -start
            for node, branches in self.below.items():
                self.at[node, 1] = np.mean([self.at[child, 1] for child, _ in branches])

    def set_axes(self, ax: Axes) -> None:
        """Scale the drawing to fit, and add what never changes: the names and a scale bar."""
        width, height = np.divide(ax.bbox.size, ax.figure.dpi)
        letters = max(len(short(name)) for name in self.tree.names) if self.named else 0
        if self.radial:
            room = width - 0.3 - 0.26 * letters, height - 0.7
            unit = max(np.ptp(self.at, axis=0) / room) or 1
            x, y = (self.at.min(axis=0) + self.at.max(axis=0)) / 2
            ax.set_xlim(x - unit * width / 2, x + unit * width / 2)
            ax.set_ylim(y - unit * height / 2, y + unit * height / 2)
            for leaf in range(self.n):
                _beside(
                    ax,
                    self.at[leaf],
                    self.direction[leaf],
                    short(self.names[leaf]),
                    size=15,
                    weight="bold",
                )
            return
        reach, (low, high) = self.at[:, 0].max(), padded(self.at[:, 1], 0.04)
        ax.set_xlim(-0.04 * reach, reach * width / (width - 0.2 - 0.1 * letters))
        ax.set_ylim(low - 0.1 * (high - low), high)
        scale, y = float(MaxNLocator(5).tick_values(0, reach)[1]), low - 0.05 * (high - low)
        strokes(ax, [[(0, y), (scale, y)]], INK, 3, solid_capstyle="butt")
        label(ax, scale, y, f" {number(scale)} of branch length", ha="left", size=11)
        if self.named:
            strokes(
                ax, [[(x, y), (reach, y)] for x, y in self.at[: self.n]], PALE, 1, linestyle=":"
            )
            for name, (_, y) in zip(self.tree.names, self.at, strict=False):
                label(ax, reach, y, f" {short(name)}", ha="left", size=min(12, 165 / self.n))

    def draw(
        self, ax: Axes, made: int | None = None, new: int = 0, inner: Sequence[int] = ()
    ) -> None:
        """The first `made` branches, the last `new` of them marked, and some inner nodes' names."""
        made = len(self.lengths) if made is None else made
        paths, lengths = self.paths[:made], self.lengths[:made]
        noise = 1e-12 * np.abs(self.lengths).sum()
        if self.radial and made < len(self.lengths):  # the rest is still an unresolved star
            used = {branch.child for branch in self.tree.branches[:made]}
            loose = self.at[[node for node in range(self.n + made // 2) if node not in used]]
            strokes(ax, [[node, loose.mean(axis=0)] for node in loose], GREY, 1.5, linestyle=":")
        width = 2.5 if self.radial else 1.8 if self.named else 0.8
        strokes(ax, paths[made - new :], HIGHLIGHT, 10, zorder=1)
        strokes(ax, paths[lengths >= -noise], INK, width)
        strokes(ax, paths[lengths < -noise], ORANGE, width, linestyle=(0, (2, 1)))
        for path, length in zip(paths if self.radial else [], lengths, strict=False):
            self._number(ax, path[0], path[-1], length * (abs(length) > noise))
        for node in inner:
            size = 12 if self.radial else 9
            style = {
                "size": size,
                "color": PURPLE,
                "weight": "bold",
                "bbox": on_white(),
                "zorder": 4,
            }
            label(ax, self.at[node, 0], self.at[node, 1], self.names[node], **style)

    def _number(self, ax: Axes, start: np.ndarray, end: np.ndarray, length: float) -> None:
        """Beside a branch: above a level one, and on the outer side of a slanting one."""
        middle, (run, rise) = (start + end) / 2, np.abs(end - start)
        clearance = 2 + 2 * min(run / (rise or 1), 1)  # a slant cuts into the number's corner
        outwards = np.copysign(clearance, middle[0] - self.at[self.n :, 0].mean())
        way = np.array([0, 1.5] if rise < 0.3 * run else [outwards, 0])
        _beside(ax, middle, way, number(length, 3), color=ORANGE if length < 0 else BLUE)

    def draw_whole(self, ax: Axes) -> None:
        self.set_axes(ax)
        self.draw(ax)


def _beside(ax: Axes, place: np.ndarray, way: np.ndarray, text: str, **style: Any) -> None:
    across = "left" if way[0] > 0.3 else "right" if way[0] < -0.3 else "center"
    up = "bottom" if way[1] > 0.3 else "top" if way[1] < -0.3 else "center"
    nudged = ax.transData + Affine2D().translate(*(5 * way))  # pixels
    label(ax, place[0], place[1], text, ha=across, va=up, transform=nudged, **style)


def _hung_from_longest_twig(tree: UnrootedTree) -> dict[int, list[tuple[int, float]]]:
    """Like `tree.below`, but hung beside the most isolated leaf, which is often the outgroup."""
    neighbours = defaultdict(list)
    for child, parent, length in tree.branches:
        neighbours[parent].append((child, length))
        neighbours[child].append((parent, length))
    twigs = [branch for branch in tree.branches if branch.child < len(tree.names)]
    below, todo = {}, [max(twigs, key=lambda branch: branch.length).parent]
    while todo:
        node = todo.pop()
        below[node] = sorted(pair for pair in neighbours[node] if pair[0] not in below)
        todo += [child for child, _ in below[node] if child >= len(tree.names)]
    return dict(reversed(below.items()))


def sister_pairs(tree: UnrootedTree) -> str:
    """The pairs of leaves that share an inner node, in words."""
    n = len(tree.names)
    groups = [[str(tree.names[c]) for c, _ in below if c < n] for below in tree.below.values()]
    pairs = [" with ".join(group) for group in groups if len(group) > 1]
    return ", ".join(pairs[:5]) + (", …" if len(pairs) > 5 else "")


@picture
def unrooted(trees: UnrootedTree | dict[str, UnrootedTree]) -> tuple[Figure, str]:
    """One tree, or several under their titles."""
    titled = by_title(trees)
    figure, share = new_figure(), 1 / len(titled)
    for place, (title, tree) in enumerate(titled.items()):
        ax = blank_panel(figure, place * share + 0.02, (place + 1) * share - 0.02, title=title)
        BranchDrawing(tree).draw_whole(ax)
    told = (f"{title or 'Unrooted tree'}: {sister_pairs(tree)}." for title, tree in titled.items())
    return figure, " ".join(told)
