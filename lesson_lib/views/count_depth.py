"""Why raw counts need scaling for depth, and a logarithm."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..algorithms.agglomerate import agglomerate
from ..measures.distances import distances
from .captions import Caption, Formula, tex
from .marks import panel, strokes
from .scenes import Exploration, choice, slider_over
from .style import BLUE, DISTANCE, ORANGE

SAMPLES = ["H1", "H2", "H3", "H4", "T1", "T2", "T3", "T4"]
DEEP = np.arange(8) % 2 == 1


class CountDepth(Exploration):
    """Four healthy samples and four tumours, of which the even-numbered are sequenced deeper."""

    title = "The total counts of eight samples, and the distances between them"
    height = 3.3
    controls = {
        "depth": slider_over("Extra depth", [1, 1.5, 2, 3, 4, 6], 4),
        "values": choice("Values", "raw counts", "log2(x + 1)", "log2 counts per million"),
    }

    def __init__(self) -> None:
        random = np.random.default_rng(0)
        self.means = random.lognormal(5, 1.5, (1000, 1)) * random.lognormal(0, 0.15, (1000, 8))
        self.means[:100, 4:] *= random.choice([0.25, 4], (100, 1))  # what the tumours share

    def layout(self, figure: Figure) -> None:
        top = 6.5 * self.means.sum(axis=0).max() / 1e6
        self.bars = panel(figure, 0.07, 0.5, 0.17, 0.9, xlim=(-0.6, 7.6), ylim=(0, top))
        self.bars.set(xlabel="sample", ylabel="millions of reads", title="Depth")
        self.map = panel(figure, 0.6, 0.95, 0.17, 0.9, xlim=(-0.5, 7.5), ylim=(7.5, -0.5))
        self.map.set(xlabel="sample", title="Euclidean distance (dark is close)")
        for set_ticks in self.bars.set_xticks, self.map.set_xticks, self.map.set_yticks:
            set_ticks(range(8), SAMPLES)

    def draw(self, depth: float, values: str) -> Caption:
        counts = np.random.default_rng(1).poisson(self.means * np.where(DEEP, depth, 1))
        totals, x = counts.sum(axis=0), counts[-1, 1]
        table, symbols, numbers = {
            "raw counts": (counts, "x", r"\text{reads of the gene}"),
            "log2(x + 1)": (np.log2(counts + 1), r"\log_2(x + 1)", rf"\log_2({x} + 1)"),
            "log2 counts per million": (
                np.log2(1e6 * counts / totals + 1),
                r"\log_2(10^6 x / N + 1)",
                rf"\log_2(10^6 \cdot {x} / {totals[1]} + 1)",
            ),
        }[values]
        D = distances(pd.DataFrame(table.T, index=SAMPLES), "euclidean")
        bars = [[(sample, 0), (sample, total / 1e6)] for sample, total in enumerate(totals)]
        for tissue, colour in (bars[:4], BLUE), (bars[4:], ORANGE):
            strokes(self.bars, tissue, colour, 30, solid_capstyle="butt")
        self.map.imshow(D, cmap=DISTANCE)
        with_first = agglomerate(D, "average").cut(k=2).to_numpy() == 0
        by = {(True,) * 4 + (False,) * 4: "by tissue", tuple(~DEEP): "by depth"}
        return Caption(
            f"Cut in two, the tree puts {', '.join(np.array(SAMPLES)[with_first])} together: it "
            f"splits {by.get(tuple(with_first), 'neither by tissue nor by depth')}. "
            "The formula follows one gene in H2.",
            Formula("y", symbols, numbers, tex(table[-1, 1])),
        )
