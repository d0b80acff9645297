"""What the mean squared residue forgives, and what it does not."""

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.submatrix import Submatrix
from ..measures.residues import row_variance
from .captions import Caption, number
from .cells import paint, signed, write
from .marks import blank_panel, label, panel, strokes
from .residue_board import h_formula
from .scenes import Exploration, slider
from .style import BLUE, ORANGE


class ShiftAndScale(Exploration):
    title = "Gene A and a shifted, scaled copy B, beside their residues"
    height = 3.2
    controls = {
        "shift": slider("Shift B", -4, 10, 1, 10),
        "scale": slider("Scale B", -1, 3, 0.5, 1),
        "swing": slider("Swing of both", 0, 1, 0.1, 1),
    }

    def layout(self, figure: Figure) -> None:
        self.ax = panel(figure, 0.08, 0.5, 0.18, 0.95, xlabel="condition", ylabel="value")
        self.ax.set(xlim=(0.8, 3.5), ylim=(-8, 21), xticks=[1, 2, 3])
        self.cells = blank_panel(figure, 0.62, 0.97, 0.3, 0.8, title="Residues")

    def draw(self, shift: float, scale: float, swing: float) -> Caption:
        a = 2 + swing * np.array([-1, 0, 1])
        block = Submatrix.whole(np.array([a, scale * a + shift]))
        r = block.residues if block.H else np.zeros((2, 3))
        paint(self.cells, signed(r, 1))
        write(self.cells, r, 15, digits=2)
        for i, (name, colour) in enumerate([("A", BLUE), ("B", ORANGE)]):
            strokes(self.ax, [np.c_[1:4, block.values[i]]], colour, 3, marker="os"[i], markersize=8)
            label(self.ax, 3.15 + 0.15 * i, block.values[i, -1], name, color=colour, size=15)
            label(self.cells, -0.15, i + 0.5, name, color=colour, size=15)
        related = "A flat row has no correlation"
        if swing and scale:
            related = f"The correlation is {number(np.ravel(np.corrcoef(block.values))[1])}"
        sentence = (
            f"{related}, and H is {number(block.H)}. How much the rows move, their row variance, "
            "is "
            f"{number(round(row_variance(block.values), 12))}."
        )
        return Caption(sentence, h_formula(block))
