"""Many biclusters at once, after Figures 4.13 and 4.14 of the notes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..algorithms.bicluster import Bicluster
from ..data.labels import as_labels
from ..data.tables import Ints, Table, as_frame
from ..errors import InputError
from ..measures.residues import mix, row_variance
from .canvas import new_figure, picture
from .captions import Caption, counted, number
from .heatmaps import colour_bar
from .marks import label, padded, panel, strokes
from .scenes import Exploration, slider, switch
from .style import BLUE, ORANGE

A_PAGE, MOST_LINES = 6, 24


def as_biclusters(found: Sequence[Bicluster]) -> list[Bicluster]:
    listed = list(found) if isinstance(found, list | tuple) else [found]
    biclusters = [one for one in listed if isinstance(one, Bicluster)]
    if not listed or len(biclusters) < len(listed):
        raise InputError(
            "Pass at least one bicluster, as ll.cheng_church returns them. "
            "If it found none, raise delta."
        )
    return biclusters


class Gallery(Exploration):
    title = "The profiles of six biclusters over their own conditions; inverted rows are orange"
    height = 4.2

    def __init__(self, found: Sequence[Bicluster], value: str = "expression") -> None:
        self.found, self.value = as_biclusters(found), value
        pages = -(-len(self.found) // A_PAGE)
        self.controls = {
            **({"page": slider("Page", 1, pages, 1, 1)} if pages > 1 else {}),
            "centred": switch("Take off each row's mean", True),
            "flipped": switch("Negate the inverted rows"),
        }

    def layout(self, figure: Figure) -> None:
        self.panels = [
            panel(figure, left, left + 0.255, bottom, bottom + 0.35, xticks=[], yticks=[])
            for bottom in (0.56, 0.09)
            for left in (0.085, 0.405, 0.725)
        ]
        figure.text(0.015, 0.5, self.value, rotation=90, ha="center", va="center")
        figure.text(0.53, 0.04, "the bicluster's own conditions", ha="center", va="center")

    def draw(self, centred: bool, flipped: bool, page: int = 1) -> Caption:
        first = A_PAGE * (int(page) - 1)
        shown = self.found[first : first + A_PAGE]
        for place, (ax, one) in enumerate(zip(self.panels, shown, strict=False)):
            n, m = one.table.shape
            title = f"{first + place + 1}: {n:,} × {m}, H = {number(one.score, 3)}"
            label(ax, 0.5, 1.11, title, size=12, transform=ax.transAxes)
            self._draw_profiles(ax, one, centred, flipped)
        variances = ", ".join(number(row_variance(one.table), 3) for one in shown)
        return Caption(
            f"Biclusters {first + 1} to {first + len(shown)} of {len(self.found)}, as rows × "
            f"columns. Each shows up to {MOST_LINES} rows, with inverted ones in orange. "
            f"Row variances: {variances}."
        )

    def _draw_profiles(self, ax: Axes, one: Bicluster, centred: bool, flipped: bool) -> None:
        n, m = one.table.shape
        rows = np.argsort(-one.signs, kind="stable")  # so that the sample has both kinds
        rows = rows[np.linspace(0, n - 1, min(n, MOST_LINES)).astype(int)]
        values = one.table.to_numpy()[rows] * (1 if flipped else one.signs[rows, None])
        if centred:
            values = values - values.mean(axis=1, keepdims=True)
        ax.set(xlim=(0, m - 1), ylim=padded(values.ravel(), 0.03))
        lines = np.stack(np.broadcast_arrays(np.arange(m), values), axis=2)
        for sign, colour in (1, BLUE), (-1, ORANGE):
            strokes(ax, lines[one.signs[rows] == sign], colour, 0.7, antialiased=False)
        for y, value in (0.04, values.min()), (0.96, values.max()):
            text = number(value, 3 if abs(value) >= 100 else 2)
            label(ax, -0.02, y, text, ha="right", size=10, transform=ax.transAxes)


def _check_within(positions: list[Ints], size: int, noun: str) -> None:
    if max(p.max() for p in positions) >= size:
        raise InputError(
            f"The table has {counted(size, noun)}, too few for these biclusters. "
            "Pass the table in which they were found."
        )


@picture
def cluster_shares(
    table: Table, found: Sequence[Bicluster], labels: ArrayLike
) -> tuple[Figure, str]:
    """For each bicluster, the share of its genes that lies in each cluster."""
    found, names = as_biclusters(found), as_frame(table).index
    _check_within([one.rows for one in found], len(names), "row")
    kinds, codes = np.unique(np.asarray(as_labels(labels, names)), return_inverse=True)
    counts = np.array([np.bincount(codes[one.rows], minlength=len(kinds)) for one in found]).T
    figure = new_figure(3.4)
    ax = panel(figure, 0.08, 0.87, 0.18, 0.96, xlabel="bicluster", ylabel="cluster")
    scale = {"cmap": "Blues", "vmin": 0, "vmax": 1}
    extent = (0.5, len(found) + 0.5, len(kinds) - 0.5, -0.5)
    ax.imshow(counts / counts.sum(axis=0), "Blues", vmin=0, vmax=1, extent=extent)
    every = -(-len(kinds) // 12)
    ax.set_yticks(range(0, len(kinds), every), [str(kind) for kind in kinds[::every]])
    ax.locator_params(axis="x", integer=True)
    colour_bar(figure, scale, panel(figure, 0.89, 0.905, 0.18, 0.96), "share of its genes")
    return figure, (
        f"How the genes of {counted(len(found), 'bicluster')} are spread over "
        f"{counted(len(kinds), 'cluster')}. A bicluster inside one cluster has one dark cell."
    )


@picture
def mix_plot(table: Table, found: Sequence[Bicluster], sides: ArrayLike) -> tuple[Figure, str]:
    """Mix against row variance. `sides` splits the table's conditions in two."""
    found, names = as_biclusters(found), as_frame(table).columns
    _check_within([one.columns for one in found], len(names), "column")
    split, figure = np.asarray(as_labels(sides, names)), new_figure()
    x = np.sqrt([row_variance(one.table) for one in found])
    y = np.array([mix(split[one.columns]) for one in found])
    tenths = np.array([min(9, 10 * len(one.columns) // len(names)) for one in found])
    ax = panel(figure, 0.09, 0.98, 0.17, 0.97, xlabel="square root of the row variance")
    ax.set(ylabel="mix (%)", xlim=(0, 1.08 * x.max() or 1), ylim=(-3, 53))
    strokes(ax, [[(0, mix(split)), (1 + 2 * x.max(), mix(split))]], "grey", 1, linestyle="--")
    for digit in np.unique(tenths):
        at, colour = tenths == digit, ORANGE if digit < 3 else BLUE
        ax.scatter(x[at], y[at], 110, colour, marker=rf"$\mathsf{{{digit}}}$", linewidths=0.3)
    return figure, (
        "Mix against the square root of the row variance. Each digit is a bicluster, and gives its "
        "share of the conditions in tenths; 0 to 2 are orange. The dashed line is the mix of all "
        "the conditions."
    )
