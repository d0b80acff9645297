"""The two normal curves of CLICK's model, and how well they fit known mates and non-mates."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.special import ndtr

from ..algorithms.fit_mate_model import Sorted, fit_mate_model
from ..algorithms.mate_model import MateModel, log_normal
from ..algorithms.tally import Tally
from ..data.labels import Labels
from ..data.tables import Floats, Table
from ..errors import InputError
from .canvas import new_figure, picture
from .captions import number
from .marks import panel
from .style import BLUE, INK, ORANGE

KINDS = {"mates": BLUE, "non-mates": ORANGE}


def densities(model: MateModel, s: Floats | float, scaled: bool) -> Floats:
    """For mates and for non-mates; if `scaled`, each times its share of the pairs."""
    mates = np.exp(log_normal(s, model.mu_t, model.sigma_t)) * (model.p if scaled else 1)
    others = np.exp(log_normal(s, model.mu_f, model.sigma_f)) * (1 - model.p if scaled else 1)
    return np.array([mates, others])


def draw_curves(ax: Axes, model: MateModel, scaled: bool, width: float = 2.5) -> None:
    grid = np.linspace(*ax.get_xlim(), 200)
    for curve, colour in zip(densities(model, grid, scaled), KINDS.values(), strict=True):
        ax.plot(grid, curve, color=colour, linewidth=width)


def add_key(ax: Axes) -> None:
    lines = [Line2D([], [], color=colour, linewidth=5) for colour in KINDS.values()]
    style = {"borderaxespad": 0, "handlelength": 1, "columnspacing": 1}
    ax.legend(lines, KINDS, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, **style)


def histogram(pairs: Tally, z: Floats, edges: Floats) -> Floats:
    """The density of the pairs, each counting as z."""
    counts = np.histogram(pairs.values, edges, weights=z * pairs.counts)[0]
    return counts / pairs.counts.sum() / np.diff(edges)


def bin_edges(pairs: Tally) -> Floats:
    bins = int(np.clip(2 * np.sqrt(pairs.counts.sum()), 8, 40))
    return np.linspace(pairs.values.min(), pairs.values.max(), bins + 1)


@picture
def mate_histograms(S: Table, labels: Labels) -> tuple[Figure, str]:
    """The similarities of known mates and of known non-mates, each under its normal curve."""
    if labels is None:
        raise InputError("labels must say which genes are mates; got None.")
    steps = fit_mate_model.steps(S, labels)
    pairs, model = steps[0].pairs, steps[-1].model
    z = next(step.z for step in steps if isinstance(step, Sorted))
    figure, edges, gaps = new_figure(3.5), bin_edges(pairs), []
    grid = np.linspace(edges[0], edges[-1], 200)
    curves = densities(model, grid, scaled=False)
    normals = (model.mu_t, model.sigma_t), (model.mu_f, model.sigma_f)
    for i, ((kind, colour), share, (mu, sigma)) in enumerate(
        zip(KINDS.items(), (z, 1 - z), normals, strict=True)
    ):
        counts = share * pairs.counts
        title = f"{counts.sum():,.0f} pairs of {kind}\nmean {number(mu, 2)}, sd {number(sigma, 2)}"
        ax = panel(figure, 0.08 + 0.49 * i, 0.49 + 0.49 * i, 0.17, 0.83, title=title)
        ax.set(xlabel="Similarity S", ylabel="Density")
        ax.stairs(
            histogram(pairs, share, edges) * pairs.counts.sum() / counts.sum(),
            edges,
            fill=True,
            color=colour,
            alpha=0.55,
        )
        ax.plot(grid, curves[i], color=INK)
        ax.plot(grid, curves[1 - i], color=[*KINDS.values()][1 - i], linestyle="--")
        below = counts.cumsum() / counts.sum()
        normal = ndtr((pairs.values - mu) / sigma)
        gap = np.maximum(below - normal, normal - below + counts / counts.sum())[share > 0].max()
        gaps.append(gap)
    return figure, (
        "Histograms under their normal curves (black), with the other kind's curve dashed. The "
        f"share of pairs below any similarity is within about {max(gaps):.0%} of the curve's."
    )
