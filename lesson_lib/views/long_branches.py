"""Two rules of neighbour joining on distances from a known tree."""

import pandas as pd
from matplotlib.figure import Figure

from ..algorithms.neighbor_join import neighbor_join, q_matrix
from ..algorithms.unrooted_tree import Branch, UnrootedTree
from .captions import Caption, Formula, number, term, tex
from .marks import blank_panel
from .scenes import Exploration, slider
from .unrooted_trees import BranchDrawing


class LongBranches(Exploration):
    """A pairs with B and C with D. The branches to A and C have length 1."""

    title = "The true tree of four leaves, the tree by least D and the tree by least Q"
    height = 3.3
    controls = {
        "long": slider("Branches to B and D", 1, 4, 0.5, 3),
        "middle": slider("Middle branch", 0.5, 4, 0.5, 1),
    }

    def layout(self, figure: Figure) -> None:
        titles = ["The true tree", "By least D (the notes)", "By least Q (Saitou and Nei)"]
        self.axes = [
            blank_panel(figure, i / 3, (i + 1) / 3, title=title) for i, title in enumerate(titles)
        ]

    def draw(self, long: float, middle: float) -> Caption:
        lengths = [(0, 4, 1), (1, 4, long), (4, 5, middle), (2, 5, 1), (3, 5, long)]
        truth = UnrootedTree(tuple(Branch(*branch) for branch in lengths), pd.Index(list("ABCD")))
        D = truth.path_lengths()
        trees = [truth, neighbor_join(D, "nearest"), neighbor_join(D, "q")]
        for ax, tree in zip(self.axes, trees, strict=True):
            BranchDrawing(tree).draw_whole(ax)
        errors = [abs(tree.path_lengths() - D).to_numpy().max() for tree in trees[1:]]
        by_d, by_q = (
            "fits every distance" if e < 1e-9 else f"is off by up to {number(e)}" for e in errors
        )
        (_, ab, ac, _), Q = D.to_numpy()[0], q_matrix(D.to_numpy())
        sentence = (
            f"D(A, B) = {number(ab)} and D(A, C) = {number(ac)}. The tree by least D {by_d}; "
            f"the tree by least Q {by_q}."
        )
        numbers = f"{tex(Q[0, 2])} - {term(Q[0, 1])}"
        return Caption(
            sentence, Formula(r"\text{margin}", "Q_{AC} - Q_{AB}", numbers, tex(Q[0, 2] - Q[0, 1]))
        )
