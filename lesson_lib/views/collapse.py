"""A component that shrinks onto one gene sends the likelihood up without limit."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..algorithms.gaussians import Gaussians, expect
from ..algorithms.points import Points
from .captions import Caption, Formula, number, tex
from .marks import label, panel, strokes
from .scenes import Exploration, slider_over
from .style import BLUE, HIGHLIGHT, INK, ORANGE

LEVELS = np.array([0.0, 1, 2, 5])
WIDTHS = (2, 1, 0.5, 0.2, 0.1, 0.01, 0.001, 1e-4, 1e-5, 1e-6)


class Collapse(Exploration):
    title = "Four genes under two Gaussians, beside the log-likelihood as the second one narrows"
    height = 3.3
    controls = {"sigma": slider_over("σ of the orange component", WIDTHS, 0.5)}

    def __init__(self) -> None:
        self.points = Points(LEVELS[:, None], 2)

    def layout(self, figure: Figure) -> None:
        self.left = panel(figure, 0.08, 0.56, 0.19, xlabel="level", ylabel="weight × density")
        self.left.set(xlim=(-2.5, 7.5), ylim=(-0.06, 0.75), title="The mixture")
        self.left.plot(LEVELS, 0 * LEVELS, "o", color=INK, ms=9, zorder=3)
        self.right = panel(figure, 0.66, 0.96, 0.19, xscale="log", title="No highest point")
        self.right.plot(WIDTHS, [self._fit(sigma) for sigma in WIDTHS], color=INK)
        self.right.set(xlim=(5, 4e-7), xlabel="σ, shrinking", ylabel="ln L")
        self.right.set_xticks([1, 1e-3, 1e-6], ["1", "0.001", "0.000001"])
        self.right.minorticks_off()

    def draw(self, sigma: float) -> Caption:
        for weight, mean, width, colour in (0.75, 1, 1, BLUE), (0.25, 5, sigma, ORANGE):
            u = np.linspace(-8, 8, 161)  # so far out that even the narrowest peak reaches the floor
            height = weight * np.exp(-(u**2) / 2) / (width * np.sqrt(2 * np.pi))
            strokes(self.left, [np.column_stack([mean + width * u, height.clip(0, 1)])], colour, 3)
        label(self.left, 5.4, 0.66, f"peak {number(height.max(), 3)}", ha="left", size=12)
        total = self._fit(sigma)
        for colour, size in (HIGHLIGHT, 18), (INK, 7):
            self.right.add_artist(Line2D([sigma], [total], color=colour, marker="o", ms=size))
        own = np.log(height.max() + 0.75 * np.exp(-8) / np.sqrt(2 * np.pi))
        sentence = (
            "The blue component keeps the first three genes likely. The orange one needs to please "
            "only the gene at 5, and the narrower it is, the higher that gene's density."
        )
        symbols = r"(\text{first three}) + \ln f(5)"
        numbers = f"{tex(total - own, 3)} + ({tex(own, 3)})"
        return Caption(sentence, Formula(r"\ln L", symbols, numbers, f"{total:.2f}"))

    def _fit(self, sigma: float) -> float:
        means = np.array([[1.0], [5.0]]) - self.points.origin
        model = Gaussians(np.array([0.75, 0.25]), means, np.array([[1], [sigma**2]]))
        return expect(self.points, model)[1]
