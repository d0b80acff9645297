"""What irrelevant genes do to a tree of samples, after the simulation in the slides."""

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..algorithms.agglomerate import agglomerate
from ..data.simulate import sample_groups
from ..measures.distances import distances
from .captions import Caption
from .dendrograms import Dendrogram
from .marks import label, panel, strokes
from .scenes import Exploration, slider_over
from .style import INK, cluster_colour


class NoiseGenes(Exploration):
    title = "The average-linkage tree of 40 simulated samples, each coloured by its true group"
    height = 3.4
    controls = {
        "noise": slider_over("Noise genes", [0, 10, 25, 50, 100, 200, 300, 450, 900, 1800], 0)
    }

    def layout(self, figure: Figure) -> None:
        self.ax = panel(
            figure, 0.08, 0.99, 0.03, 0.88, xlim=(-0.7, 39.7), ylim=(-0.13, 1.1), xticks=[]
        )
        self.ax.set(ylabel="1 − correlation", yticks=[0, 0.5, 1])
        self.ax.spines["bottom"].set_visible(False)
        keys = [
            Patch(color=cluster_colour(g), label=f"samples {10 * g + 1} to {10 * g + 10}")
            for g in range(4)
        ]
        figure.legend(handles=keys, loc="upper center", ncols=4)

    def draw(self, noise: int) -> Caption:
        tree = agglomerate(distances(sample_groups(450, noise).table.T, "pearson"), "average")
        shape = Dendrogram(tree)
        shape.draw(self.ax, 0, above=INK)
        for group, places in enumerate(shape.x[:40].reshape(4, 10)):
            tiles = [[(x - 0.47, -0.07), (x + 0.47, -0.07)] for x in places]
            strokes(self.ax, tiles, cluster_colour(group), 20, solid_capstyle="butt")
        for x, sample in enumerate(shape.order):
            label(self.ax, x, -0.075, str(sample + 1), color="white", size=11)
        groups = [shape.members(top) // 10 for top in shape.clusters(36)]
        whole = sum(len(found) == 10 and len(set(found)) == 1 for found in groups)
        return Caption(
            f"With 450 relevant genes and {noise:,} noise genes, a cut into four clusters "
            f"recovers {whole} of the 4 groups exactly."
        )
