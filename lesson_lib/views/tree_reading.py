"""What a drawing of a tree says, and what it does not."""

import pandas as pd
from matplotlib.figure import Figure

from ..algorithms.tree import Tree
from ..algorithms.unrooted_tree import Branch, UnrootedTree
from ..errors import check_count
from .canvas import new_figure, picture
from .captions import Caption, number
from .dendrograms import Dendrogram, room_for_names
from .marks import blank_panel, label, on_white, panel
from .scenes import Exploration, switch
from .style import HIGHLIGHT, INK
from .unrooted_trees import BranchDrawing


class Flips(Exploration):
    """Swap the two children of any join of a small tree."""

    title = "A dendrogram whose joins can be flipped"
    height = 3.3

    def __init__(self, tree: Tree) -> None:
        check_count("The number of leaves", len(tree.names), 2, 8)
        self.tree, self.shape = tree, Dendrogram(tree)
        self.joins = self.shape.node_names()[self.shape.n :]
        self.controls = {f"join{t}": switch(f"Flip {name}") for t, name in enumerate(self.joins)}

    def layout(self, figure: Figure) -> None:
        self.ax = panel(figure, 0.25, 0.8, room_for_names(pd.Index(["A"]), self.height), 0.97)
        self.shape.set_axes(self.ax, names=False)

    def draw(self, **flips: bool) -> Caption:
        linkage = self.tree.linkage.copy()
        flipped = [flips[name] for name in self.controls]
        linkage[flipped, :2] = linkage[flipped, 1::-1]
        shape = Dendrogram(Tree(linkage, self.tree.names))
        shape.draw(self.ax, 0, above=INK)
        for t, name in enumerate(self.joins):
            box = on_white(HIGHLIGHT if flipped[t] else "white")
            label(self.ax, shape.x[shape.n + t], shape.y[shape.n + t], name, bbox=box, size=12)
        leaves = [str(leaf) for leaf in shape.tree.leaves]
        for x, leaf in enumerate(leaves):
            label(
                self.ax, x, -0.02, leaf, va="top", size=15, transform=self.ax.get_xaxis_transform()
            )
        last = shape.first[shape.children[2 * shape.n - 2][1]]
        return Caption(
            f"The order is {', '.join(leaves)}. Leaves {leaves[last - 1]} and {leaves[last]} stand "
            f"side by side, yet they join only at the top, at height {number(shape.y[-1])}."
        )


@picture
def rootings(tree: Tree) -> tuple[Figure, str]:
    """A small rooted tree beside the same branches with the root taken out."""
    check_count("The number of leaves", len(tree.names), 3, 6)
    figure, shape = new_figure(), Dendrogram(tree)
    ax = panel(figure, 0.08, 0.45, room_for_names(tree.names), title="Rooted")
    shape.set_axes(ax)
    shape.draw(ax, 0, above=INK)
    *inner, (root, ends) = shape.children.items()
    branches = [
        Branch(child, node, shape.y[node] - shape.y[child])
        for node, pair in inner
        for child in pair
    ]
    branches.append(Branch(min(ends), max(ends), 2 * shape.y[root] - shape.y[ends].sum()))
    right = blank_panel(figure, 0.5, 0.99, title="Unrooted")
    BranchDrawing(UnrootedTree(tuple(branches), tree.names)).draw_whole(right)
    return (
        figure,
        "The same branches twice. Without the root, the two branches that met there are one.",
    )
