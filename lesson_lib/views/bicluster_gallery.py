"""Many biclusters at once, after Figures 4.13 and 4.14 of the notes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..algorithms.bicluster import Bicluster
from ..data.labels import Labels, as_labels, as_named
from ..data.tables import Floats, Ints, Table, as_frame
from ..errors import InputError
from ..measures.residues import mix, row_variance
from .canvas import new_figure, picture
from .captions import Caption, counted, number, short
from .heatmaps import colour_bar
from .marks import label, padded, panel, strokes
from .scenes import Exploration, choice, slider, switch
from .style import BLUE, GREY, INK, ORANGE

A_PAGE, MOST_LINES = 6, 8
BEVEL: dict[str, Any] = {"solid_joinstyle": "bevel"}  # quicker to paint than round corners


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
        self.variances = np.array([row_variance(one.table) for one in self.found])
        self.orders = {
            "as found": np.arange(len(self.found)),
            "by row variance": np.argsort(-self.variances, kind="stable"),
        }
        pages = -(-len(self.found) // A_PAGE)
        self.controls = {
            **({"page": slider("Page", 1, pages, 1, 1)} if pages > 1 else {}),
            "order": choice("Order", *self.orders),
            "centred": switch("Centre each row", True),
            "flipped": switch("Negate inverted rows"),
        }

    def layout(self, figure: Figure) -> None:
        self.panels = [
            panel(figure, left, left + 0.255, bottom, bottom + 0.35, xticks=[], yticks=[])
            for bottom in (0.56, 0.09)
            for left in (0.085, 0.405, 0.725)
        ]
        figure.text(0.015, 0.5, self.value, rotation=90, ha="center", va="center")
        figure.text(0.53, 0.04, "the bicluster's own conditions", ha="center", va="center")

    def draw(self, order: str, centred: bool, flipped: bool, page: int = 1) -> Caption:
        first = A_PAGE * (int(page) - 1)
        shown = self.orders[order][first : first + A_PAGE]
        for ax, k in zip(self.panels, shown, strict=False):
            n, m = self.found[k].table.shape
            title = f"{k + 1}: {n:,} × {m}, H = {number(self.found[k].score, 3)}"
            label(ax, 0.5, 1.11, title, size=12, transform=ax.transAxes)
            self._draw_profiles(ax, self.found[k], centred, flipped)
        return Caption(
            f"Titles give the order of finding, then rows × columns. Thin lines are a sample of "
            "the rows and thick ones are means; inverted rows are orange. Row variances: "
            f"{', '.join(number(self.variances[k], 3) for k in shown)}."
        )

    def _draw_profiles(self, ax: Axes, one: Bicluster, centred: bool, flipped: bool) -> None:
        values = one.table.to_numpy() * (1 if flipped else one.signs[:, None])
        if centred:
            values = values - values.mean(axis=1, keepdims=True)
        drawn = []
        for sign, pale, colour in (1, "#9CC7E3", BLUE), (-1, "#F2C48A", ORANGE):
            rows = values[one.signs == sign]
            if len(rows):
                sample = rows[:: -(-len(rows) // MOST_LINES)]
                strokes(ax, _lines(sample), pale, 0.8, antialiased=False, **BEVEL)
                strokes(ax, _lines(rows.mean(axis=0)[None]), colour, 2.5, zorder=3, **BEVEL)
                drawn += [*sample, rows.mean(axis=0)]
        ax.set(xlim=(0, values.shape[1] - 1), ylim=padded(np.ravel(drawn), 0.03))
        for y, value in (0.04, np.min(drawn)), (0.96, np.max(drawn)):
            text = number(value, 3 if abs(value) >= 99 else 2)
            label(ax, -0.02, y, text, ha="right", size=11, transform=ax.transAxes)


def _lines(rows: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(np.arange(rows.shape[1]), rows), axis=2)


def _check_within(positions: list[Ints], size: int, noun: str) -> None:
    if max(p.max() for p in positions) >= size:
        raise InputError(
            f"The table has {counted(size, noun)}, too few for these biclusters. "
            "Pass the table in which they were found."
        )


@picture
def cluster_shares(table: Table, found: Sequence[Bicluster], labels: Labels) -> tuple[Figure, str]:
    """For each bicluster, the share of its genes that lies in each cluster."""
    found, genes = as_biclusters(found), as_frame(table).index
    _check_within([one.rows for one in found], len(genes), "row")
    codes, kinds = pd.factorize(as_named(labels, genes), sort=True, use_na_sentinel=False)
    counts = np.array([np.bincount(codes[one.rows], minlength=len(kinds)) for one in found]).T
    figure = new_figure(3.4)
    ax = panel(figure, 0.1, 0.87, 0.18, 0.96, xlabel="bicluster", ylabel="cluster")
    scale = {"cmap": "Blues", "vmin": 0, "vmax": 1}
    extent = (0.5, len(found) + 0.5, len(kinds) - 0.5, -0.5)
    ax.imshow(counts / counts.sum(axis=0), "Blues", vmin=0, vmax=1, extent=extent)
    every, names = -(-len(kinds) // 13), ["none" if k == -1 else short(k, 5) for k in kinds]
    ax.set_yticks(range(0, len(kinds), every), names[::every])
    ax.locator_params(axis="x", integer=True)
    colour_bar(figure, scale, panel(figure, 0.89, 0.905, 0.18, 0.96), "share of its genes")
    return figure, (
        f"How the genes of {counted(len(found), 'bicluster')} are spread over "
        f"{counted(sum(kinds != -1), 'cluster')}. A bicluster inside one cluster has one "
        "dark cell."
    )


@picture
def mix_plot(table: Table, found: Sequence[Bicluster], sides: Labels) -> tuple[Figure, str]:
    """Mix against row variance. `sides` splits the table's conditions in two."""
    found, names = as_biclusters(found), as_frame(table).columns
    _check_within([one.columns for one in found], len(names), "column")
    split, figure = np.asarray(as_labels(sides, names, "sides")), new_figure()
    x = np.sqrt([row_variance(one.table) for one in found])
    y = np.array([mix(split[one.columns]) for one in found])
    widths = np.array([len(one.columns) for one in found])
    ax = panel(figure, 0.09, 0.83, 0.17, 0.97, xlabel="square root of the row variance")
    ax.set(ylabel="mix (%)", xlim=(0, 1.08 * x.max() or 1), ylim=(-3, 53))
    strokes(ax, [[(0, mix(split)), (1 + 2 * x.max(), mix(split))]], GREY, 1, linestyle="--")
    area = 400 / widths.max()  # of a circle, for each condition
    ax.scatter(x, y, area * widths, BLUE, alpha=0.45, edgecolors=INK, clip_on=False)
    keyed = np.unique(np.quantile(widths, [0, 0.8, 1], method="nearest"))
    style: dict[str, Any] = {"ls": "", "marker": "o", "color": BLUE, "mec": INK, "alpha": 0.45}
    keys = [Line2D([], [], ms=np.sqrt(area * width), **style) for width in keyed]
    figure.legend(keys, keyed.tolist(), loc="center right", title="Conditions", labelspacing=1.2)
    return figure, (
        "Mix against the square root of the row variance. Each circle is a bicluster, and a larger "
        "one has more conditions. The dashed line is the mix of all the conditions."
    )
