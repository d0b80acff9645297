"""A mixture in a plane: components as ellipses, and genes as pies of their responsibilities."""

from collections.abc import Mapping

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from ..algorithms.gaussians import Gaussians
from ..algorithms.mixture import Mixture
from ..algorithms.points import Points
from ..data.tables import Floats, Table
from ..errors import InputError
from .canvas import new_figure, picture
from .captions import Formula, listed, short, tex
from .marks import strokes
from .plane import FEW, Plane
from .style import INK, PALE, cluster_colour

TURN = np.linspace(0, 2 * np.pi, 61)
CIRCLE = np.column_stack([np.sin(TURN), np.cos(TURN)])
SURE = 0.9  # among many genes, one whose largest share is less is grey


def draw_shares(plane: Plane, z: Floats) -> None:
    if plane.n > FEW:
        sure = z.max(axis=0) >= SURE
        plane.genes(np.where(sure, z.argmax(axis=0), -1))
        return
    plane.dots(plane.xy, PALE, 15)  # shows through if a learner's shares add up to under 1
    slices, places, colours = [], [], []
    for xy, ends in zip(
        plane.xy, np.rint(60 * z.cumsum(axis=0).T.clip(0, 1)).astype(int), strict=True
    ):
        for j, (first, last) in enumerate(zip([0, *ends], ends, strict=False)):
            if last > first:
                slices.append(np.vstack([(0, 0), CIRCLE[first : last + 1]]))
                places.append(xy)
                colours.append(cluster_colour(j))
    offsets = np.reshape(places, (-1, 2))  # a learner's shares may all be 0
    pies = PolyCollection(
        slices, facecolors=colours, lw=0, offsets=offsets, offset_transform=plane.ax.transData
    )
    pies.set(transform=Affine2D().scale(13), zorder=6)  # pixels
    plane.ax.add_collection(pies, autolim=False)
    plane.name_genes()


def draw_components(plane: Plane, model: Gaussians, colour: str = "", width: float = 2) -> None:
    """Ellipses two standard deviations out or, on a line, each density times its weight."""
    centres = plane.place(model.means)
    if model.axes is None:
        spreads = model.variances[:, None] * (plane.basis.T @ plane.basis)
    else:
        shadows = plane.basis.T @ model.axes
        spreads = shadows * model.variances[:, None] @ shadows.mT
    if plane.m == 1:
        x = np.sort(np.append(np.linspace(*plane.ax.get_xlim(), 300), centres[:, 0]))
        variances = spreads[:, 0, :1]
        y = np.exp(-((x - centres[:, :1]) ** 2) / (2 * variances)) / np.sqrt(variances)
        y *= model.weights[:, None]
        # A collapsing peak runs off the top, or it would flatten the other curves.
        top = min(y.max(), 2 * y[model.weights.argmax()].max())
        paths = [np.column_stack([x, curve]) for curve in np.minimum(y / top, 2)]
    else:
        sizes, axes = np.linalg.eigh(spreads)
        paths = list(centres[:, None] + 2 * CIRCLE * np.sqrt(np.abs(sizes))[:, None] @ axes.mT)
    for j, path in enumerate(paths):
        strokes(plane.ax, [path], colour or cluster_colour(j), width, zorder=1 if colour else 4)


def mark_gene(plane: Plane, gene: int, means: Floats) -> None:
    plane.halo(plane.xy[gene], 28 if plane.n <= FEW else 16)
    if plane.n > FEW:
        plane.dots(plane.xy[gene], INK, 7, zorder=6)
    strokes(plane.ax, [(plane.xy[gene], mean) for mean in means], INK, 1.3, linestyle=":")


def bayes_formula(weights: Floats, log_densities: Floats, j: int) -> tuple[Formula, str]:
    """One gene's share in component j, and a remark if its densities had to be rescaled."""
    top = log_densities[weights > 0].max()
    rescaled = abs(top) > 12
    densities = np.exp(np.minimum(log_densities - rescaled * top, 700))
    terms = weights * densities
    below = listed(terms if len(terms) <= 3 else np.sort(terms)[::-1], " + ", 3, 3)
    formula = Formula(
        f"z_{{i{j}}}",
        rf"\pi_{{{j}}} f_{{{j}}}(x_i) \,/\, \sum\nolimits_l \pi_l f_l(x_i)",
        rf"\frac{{{tex(weights[j], 3)} \cdot {tex(densities[j], 3)}}}{{{below}}}",
        tex(terms[j] / terms.sum(), 3),
    )
    return formula, " Its densities are given as multiples of the largest." * bool(rescaled)


@picture
def ellipses(table: Table, fits: Mapping[str, Mixture]) -> tuple[Figure, str]:
    """Up to three mixtures fitted to one table, side by side."""
    points, figure = Points(table, 1), new_figure(3.5)
    usable = isinstance(fits, Mapping) and 1 <= len(fits) <= 3
    if not usable or not all(_fitted_to(points, fit) for fit in fits.values()):
        raise InputError('fits must name one to three mixtures of this table, as in {"full": fit}.')
    plane, share = Plane.of(points), 1 / len(fits)
    for place, (title, fit) in enumerate(fits.items()):
        plane.layout(
            figure, place * share + 0.075, (place + 1) * share - 0.01, title=short(title, 28)
        )
        weights, means = fit.weights.to_numpy(), fit.means.to_numpy() - points.origin
        if fit.covariances.ndim == 1:
            model = Gaussians(weights, means, fit.covariances[:, None])
        else:
            model = Gaussians(weights, means, *np.linalg.eigh(fit.covariances))
        draw_shares(plane, fit.responsibilities.to_numpy().T)
        draw_components(plane, model)
    told = [f"Mixtures: {'; '.join(map(str, fits))}."]
    told += ["Each ellipse lies two standard deviations from its mean."] * (points.m > 1)
    told += [f"A grey gene has no share of {SURE} or more."] * (points.n > FEW)
    return figure, " ".join(told + [f"{plane.title}."] * (points.m > 2))


def _fitted_to(points: Points, fit: object) -> bool:
    return (
        isinstance(fit, Mixture)
        and fit.labels.index.equals(points.names)
        and fit.means.shape[1] == points.m
    )
