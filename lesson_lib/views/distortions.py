"""Distort a copy of a profile, and watch every measure respond."""

import numpy as np
from matplotlib.figure import Figure

from ..measures.correlation import CORRELATIONS
from ..measures.distances import distances, similarities
from .captions import Caption, Formula, fixed, tex
from .marks import label, panel, strokes
from .scenes import Exploration, slider, switch
from .style import BLUE, GREY, ORANGE, PALE, PURPLE

PROFILE = np.array([0.1, 0.9, 1.4, 1.0, 0.2, -0.7, -1.3, -1.1, -0.5, 0.0])
NAMES = ["Pearson", "uncentered", "absolute", "Spearman"]
CHANGE = 0.5  # beyond this a value counts as up or down
LONGEST = 20  # the end of the axis for Euclidean distance


class Distortions(Exploration):
    title = "A profile x, its distorted copy y, and six measures between them"
    height = 3.5
    controls = {
        "shift": slider("Shift", -2, 2, 0.25, 0),
        "scale": slider("Scale", 0.25, 2, 0.25, 1),
        "flip": switch("Flip"),
        "skew": slider("Skew", 0, 1, 0.1, 0),
        "outlier": slider("Outlier", 0, 7, 0.5, 0),
    }

    def layout(self, figure: Figure) -> None:
        self.lines = panel(
            figure, 0.075, 0.5, xlabel="condition", ylabel="log ratio", yticks=[], xlim=(0.5, 10.5)
        )
        self.lines.yaxis.labelpad = 28  # the scale changes, so `draw` numbers it
        self.lines.set(xticks=range(1, 11), title="x (blue circles) and y (orange squares)")
        self.alike = panel(
            figure,
            0.67,
            0.91,
            0.5,
            xlim=(-1, 1),
            ylim=(3.6, -0.6),
            title="Similarity",
            xticks=[-1, 0, 1],
        )
        self.alike.set_yticks(range(4), NAMES)
        self.alike.axvline(0, color=GREY, lw=1)
        self.euclid = panel(
            figure, 0.67, 0.91, 0.25, 0.34, xlim=(0, LONGEST), ylim=(-1, 1), title="Distance"
        )
        self.euclid.set_yticks([0], ["Euclidean"])
        self.hamming = panel(
            figure, 0.67, 0.91, 0.08, 0.16, xlim=(0, 1), ylim=(-1, 1), xticks=[0, 0.5, 1]
        )
        self.hamming.set_yticks([0], ["Hamming"])

    def draw(self, shift: float, scale: float, flip: bool, skew: float, outlier: float) -> Caption:
        y = np.expm1(skew * PROFILE) / skew if skew else PROFILE
        y = (-scale if flip else scale) * y + shift + outlier * (np.arange(10) == 6)
        pair = np.array([PROFILE, y])
        alike = [similarities(pair, metric).to_numpy()[0, 1] for metric in CORRELATIONS]
        apart = distances(pair, "euclidean").to_numpy()[0, 1]
        calls = np.sign(pair) * (np.abs(pair) > CHANGE)
        differ = distances(calls, "hamming").to_numpy()[0, 1]

        self._draw_profiles(y)
        for ax, values in (self.alike, alike), (self.euclid, [apart]), (self.hamming, [differ]):
            strokes(
                ax,
                [[(0, row), (value, row)] for row, value in enumerate(values)],
                PURPLE,
                14,
                solid_capstyle="butt",
            )
            for row, value in enumerate(values):
                label(ax, 1.33, row, fixed(value), ha="right", transform=ax.get_yaxis_transform())
        perfect = [name for name, value in zip(NAMES, alike, strict=True) if value > 1 - 1e-9]
        verdict = (
            f"Still exactly 1: {', '.join(perfect)}." if perfect else "No similarity is 1 any more."
        )
        sentence = (
            f"{verdict} For Hamming, a value is up, same (the grey band) or down: x and y differ "
            f"in {round(10 * differ)} of 10 conditions."
        )
        x, y = pair - pair.mean(axis=1, keepdims=True)
        symbols = (
            r"\frac{\sum (x - \bar x)(y - \bar y)}{\sqrt{\sum (x - \bar x)^2 \sum (y - \bar y)^2}}"
        )
        numbers = rf"\frac{{{tex(x @ y)}}}{{\sqrt{{{tex(x @ x)} \cdot {tex(y @ y)}}}}}"
        return Caption(sentence, Formula(r"\text{Pearson}", symbols, numbers, f"{alike[0]:z.2f}"))

    def _draw_profiles(self, y: np.ndarray) -> None:
        reach = 4 * max(1, int(np.ceil(np.abs(y).max() / 4)))
        self.lines.set_ylim(-1.08 * reach, 1.08 * reach)
        for tick in np.linspace(-reach, reach, 5):
            label(self.lines, 0.35, tick, fixed(tick, 0), ha="right", size=12)
        self.lines.axhspan(-CHANGE, CHANGE, color=PALE, lw=0)
        self.lines.plot(range(1, 11), PROFILE, "o-", color=BLUE, ms=11)
        self.lines.plot(range(1, 11), y, "s-", color=ORANGE, ms=5)
