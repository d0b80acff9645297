"""Why the neighbour-joining update works, after Figure 4.8 of the lecture notes."""

from collections import defaultdict
from itertools import accumulate, pairwise

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..algorithms.neighbor_join import distance_to_parent
from ..algorithms.shrinking import Update
from .captions import Caption, number
from .marks import blank_panel, label, strokes
from .neighbor_join_steps import update_formula
from .scenes import Exploration, slider
from .style import BLUE, INK, ORANGE, PALE, PURPLE

COLOURS = {"a": BLUE, "b": ORANGE, "c": PURPLE, "d": PURPLE}
PATHS = {"D(i, r)": "dca", "+ D(i, s)": "dcb", "− D(r, s)": "ab", "= 2 D(i, t)": "dcdc"}


class ThreeBranches(Exploration):
    title = (
        "Leaves r and s with their parent t and a third leaf i, beside the paths laid end to end"
    )
    height = 3.3
    controls = {
        name: slider(name, 1, 4, 0.5, start)
        for name, start in zip("abcd", (2, 3.5, 3, 2.5), strict=True)
    }

    def layout(self, figure: Figure) -> None:
        self.tree = blank_panel(
            figure, 0.01, 0.5, xlim=(-8.2, 3.6), ylim=(-3.5, 3.5), title="The true tree"
        )
        self.bars = blank_panel(
            figure, 0.5, 0.99, xlim=(-6, 18.5), ylim=(3.6, -0.6), title="Its paths, laid end to end"
        )
        for row, name in enumerate(PATHS):
            label(self.bars, -0.5, row, name, ha="right", size=14)

    def draw(self, **length: float) -> Caption:
        a, b, c, d = (length[name] for name in "abcd")
        slant = np.sqrt(0.5)
        t, fork = np.zeros(2), np.array([-c, 0])
        ends = {
            "a": (t, a * slant * np.array([1, 1])),
            "b": (t, b * slant * np.array([1, -1])),
            "c": (t, fork),
            "d": (fork, fork + d * np.array([-0.9, 0.436])),
        }
        strokes(self.tree, [[fork, fork + (-1.3, -2)]], PALE, 3, linestyle=":")
        label(self.tree, -c - 1.3, -2.5, "other leaves", size=11)
        for name, (start, end) in ends.items():
            strokes(self.tree, [[start, end]], COLOURS[name], 5)
            across = (end - start)[::-1] * (-1, 1) / length[name] * (-0.5 if name in "bcd" else 0.5)
            x, y = (start + end) / 2 + across
            label(self.tree, x, y, name, color=COLOURS[name], size=15, style="italic")
        nodes = np.array([t, ends["a"][1], ends["b"][1], ends["d"][1]])
        self.tree.add_artist(Line2D(*nodes.T, ls="", marker="o", ms=19, mfc="white", mec=INK))
        for name, (x, y) in zip("trsi", nodes, strict=True):
            label(self.tree, x, y, name, weight="bold")

        totals = [sum(length[name] for name in path) for path in PATHS.values()]
        tiles = defaultdict(list)
        for row, (path, total) in enumerate(zip(PATHS.values(), totals, strict=True)):
            edges = accumulate((length[name] for name in path), initial=0.0)
            for name, (left, right) in zip(path, pairwise(edges), strict=True):
                tiles[COLOURS[name]].append([(left + 0.06, row), (right - 0.06, row)])
                label(self.bars, (left + right) / 2, row, name, color="white", style="italic")
            label(self.bars, total + 0.5, row, number(total), ha="left", size=14)
        for colour, paths in tiles.items():
            strokes(self.bars, paths, colour, 24, solid_capstyle="butt")
        d_ir, d_is, d_rs, _ = totals
        sentence = (
            "a and b are each added once and taken off once. What is left is the way from i to t, "
            f"c + d = {number(c + d)}, twice over."
        )
        return Caption(
            sentence,
            update_formula(Update(0, d_ir, d_is, distance_to_parent(d_ir, d_is, d_rs)), d_rs),
        )
