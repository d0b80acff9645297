"""From soft to hard: one gene's responsibilities as the shared variance shrinks."""

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.gaussians import Gaussians, expect
from ..algorithms.points import Points
from ..data.tables import Table
from ..errors import InputError
from .captions import Caption, fixed, short
from .marks import heading, label, panel, strokes
from .mixture_marks import bayes_formula, draw_components, draw_shares, mark_gene
from .plane import FEW, Plane
from .scenes import Exploration, choice, slider, slider_over
from .style import cluster_colour


class Responsibility(Exploration):
    """Round components at `means`, two to six of them. The learner picks the gene to work out."""

    title = "Each gene as a pie of its responsibilities, beside those of the chosen gene"
    height = 3.5

    def __init__(self, table: Table, means: Table) -> None:
        self.k = len(means) if hasattr(means, "__len__") else 0
        if not 2 <= self.k <= 6:
            raise InputError("means must be two to six centres, as in [[1, 2], [5, 3]].")
        self.points = Points(table, self.k)
        self.means, self.plane = self.points.as_centres(means, self.k), Plane.of(self.points)
        squared = np.sort(self.points.squared_distances(self.means), axis=0)
        in_doubt = np.argsort(squared[1] - squared[0], kind="stable")[:FEW]
        self.genes = {short(self.points.names[i], 30): int(i) for i in in_doubt}
        unit = float(f"{np.sqrt(self.points.x.var(axis=0).mean()) / 2:.1g}")
        sigmas = [float(f"{unit * f:.3g}") for f in (0.05, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)]
        self.controls = {
            "gene": choice("gene", *sorted(self.genes))._replace(start=next(iter(self.genes))),
            "sigma": slider_over("σ", sigmas, sigmas[4]),
            "favour": slider("relative weight of 0", 1, 9, 1, 1),
        }

    def layout(self, figure: Figure) -> None:
        self.plane.layout(figure, 0.08, 0.63, self.plane.place(self.means))
        self.bars = panel(
            figure, 0.73, 0.98, 0.17, 0.91, xlabel="component", ylabel="responsibility"
        )
        self.bars.set(xlim=(-0.6, self.k - 0.4), ylim=(0, 1.12), xticks=range(self.k))
        self.bars.set_yticks([0, 0.5, 1])

    def draw(self, gene: str, sigma: float, favour: float) -> Caption:
        i, plane, weights = self.genes[gene], self.plane, np.array([favour] + [1] * (self.k - 1))
        model = Gaussians(weights / weights.sum(), self.means, np.full((self.k, 1), sigma**2))
        z, _ = expect(self.points, model)
        draw_shares(plane, z)
        draw_components(plane, model, width=1.5)
        plane.centres(plane.place(self.means))
        mark_gene(plane, i, plane.place(self.means))
        heading(self.bars, f"Gene {short(gene)}")
        for j, share in enumerate(z[:, i]):
            bar = [[(j, 0), (j, share)]]
            strokes(self.bars, bar, cluster_colour(j), 110 / self.k, solid_capstyle="butt")
            label(self.bars, j, share + 0.06, fixed(share), size=13 if self.k < 5 else 9)
        j = int(z[:, i].argmax())
        formula, remark = bayes_formula(model.weights, model.log_densities(self.points)[:, i], j)
        sentence = (
            f"{gene} has {z[j, i]:.0%} in component {j}. Genes with at least 99% in one "
            f"component: {(z.max(axis=0) >= 0.99).sum():,} of {self.points.n:,}.{remark}"
        )
        return Caption(sentence, formula)
