"""How often a random submatrix passes as a bicluster, after Table 4.9 of the notes."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import StepPatch
from matplotlib.ticker import MaxNLocator

from ..data.tables import Floats, as_table
from ..errors import InputError
from .captions import Caption, Formula, number, tex
from .marks import label, panel, strokes
from .scenes import Exploration, choice, slider_over
from .style import BLUE, ORANGE, PURPLE


class ChanceScores(Exploration):
    """`scores` holds the result of `ll.random_scores` for each (rows, columns)."""

    title = "A histogram of H for random submatrices of one size"
    height = 3.2

    def __init__(self, scores: Mapping[tuple[int, int], Floats]) -> None:
        sized = isinstance(scores, Mapping) and all(np.shape(size) == (2,) for size in scores)
        if not (sized and scores):
            raise InputError("Pass scores by size, as in {(3, 6): ll.random_scores(table, 3, 6)}.")
        self.scores = {
            f"{n} × {m}": as_table(np.reshape(H, (-1, 1)), gaps=False).to_numpy().ravel()
            for (n, m), H in scores.items()
        }
        top = max(np.quantile(H, 0.95) for H in self.scores.values()) or 1
        deltas = np.asarray(MaxNLocator(30, steps=[1, 2, 5, 10]).tick_values(0, top))
        self.edges = np.linspace(0, deltas[-1], 2 * len(deltas) - 1)
        self.controls = {
            "size": choice("Rows × columns", *self.scores),
            "delta": slider_over("δ", deltas.tolist(), deltas.item(3)),
        }

    def layout(self, figure: Figure) -> None:
        self.ax = panel(figure, 0.06, 0.96, 0.19, 0.9, xlabel="H", ylabel="submatrices", yticks=[])
        self.ax.set(xlim=(0, self.edges[-1]), ylim=(0, 1.05))

    def draw(self, size: str, delta: float) -> Caption:
        H = self.scores[size]
        counts = np.histogram(H, self.edges)[0]
        for part, colour in (counts, BLUE), (np.histogram(H[delta >= H], self.edges)[0], ORANGE):
            self.ax.add_artist(StepPatch(part / (counts.max() or 1), self.edges, color=colour))
        strokes(self.ax, [[(delta, 0), (delta, 1.05)]], PURPLE, linestyle="--")
        label(self.ax, delta, 1.11, "δ", color=PURPLE, size=15)
        passed = int(np.sum(delta >= H))
        sentence = (
            f"{passed:,} of {len(H):,} random submatrices of {size} score at most "
            f"{number(delta)}, and would pass as biclusters. The mean H is {number(H.mean(), 3)}."
        )
        symbols = r"\frac{\text{draws with } H \le \delta}{\text{all draws}}"
        numbers, share = rf"\frac{{{passed}}}{{{len(H)}}}", rf"{tex(100 * passed / len(H), 3)}\%"
        return Caption(sentence, Formula(r"\text{tail}", symbols, numbers, share))
