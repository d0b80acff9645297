"""A consensus tree, with each group's support."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import InputError
from ..measures.consensus import Consensus
from .canvas import new_figure, picture
from .captions import by_title, counted, short
from .marks import blank_panel, label, strokes
from .style import BLUE, INK, ORANGE

MOST_NAMES, FIRM = 24, 0.95


@picture
def consensus(trees: Consensus | dict[str, Consensus]) -> tuple[Figure, str]:
    """One consensus tree, or several under their titles. Branch lengths mean nothing."""
    titled = by_title(trees)
    if not all(isinstance(tree, Consensus) for tree in titled.values()):
        raise InputError("Pass the result of ll.consensus_tree.")
    leaves = max(len(tree.names) for tree in titled.values())
    figure, share, told = new_figure(max(3.7, min(leaves / 4, 5))), 1 / len(titled), []
    for place, (title, tree) in enumerate(titled.items()):
        _draw(
            blank_panel(figure, place * share + 0.02, (place + 1) * share - 0.01, title=title), tree
        )
        kept = np.array(tree.shares[:-1])
        told.append(
            f"{title or 'Consensus tree'}: {counted(len(kept), 'group')} kept, "
            f"{(kept >= FIRM).sum()} with support of 95% or more."
        )
    return figure, " ".join(told)


def _draw(ax: Axes, tree: Consensus) -> None:
    n, root = len(tree.names), max(tree.children)
    size, first, x = np.ones(root + 1), np.zeros(root + 1), np.zeros(root + 1)
    for node, below in tree.children.items():
        size[node], x[node] = size[below].sum(), x[below].min() - 1
    for node, below in reversed(tree.children.items()):
        first[below] = first[node] + size[below].cumsum() - size[below]
    y = first.copy()
    for node, below in tree.children.items():
        y[node] = (y[below].min() + y[below].max()) / 2
    ax.set(xlim=(1.02 * x[root], -0.45 * x[root] * (n <= MOST_NAMES)), ylim=(n - 0.5, -0.9))
    elbows = [
        [(x[node], y[node]), (x[node], y[child]), (x[child], y[child])]
        for node, below in tree.children.items()
        for child in below
    ]
    strokes(ax, elbows, INK, 1.8 if n <= MOST_NAMES else 0.7)
    for leaf in range(n if n <= MOST_NAMES else 0):
        label(ax, 0, y[leaf], f" {short(tree.names[leaf], 10)}", ha="left", size=12)
    for node, support in zip(range(n, root), tree.shares, strict=False):
        if size[node] >= n / 12:
            colour = BLUE if support >= FIRM else ORANGE
            label(
                ax,
                x[node],
                y[node],
                f"{100 * support:.0f} ",
                ha="right",
                va="bottom",
                size=12,
                color=colour,
                weight="bold",
            )
