"""Each cluster's mean profile, after Figure 4.3 of the lecture notes."""

from math import ceil

import numpy as np
from matplotlib.figure import Figure

from ..data.labels import Labels, as_labels, as_named
from ..data.tables import Table, as_table
from ..errors import InputError
from .canvas import new_figure, picture
from .captions import counted, short
from .marks import padded, panel, strokes
from .style import PALE, cluster_colour

MOST_PANELS = 20


@picture
def cluster_profiles(
    table: Table, labels: Labels, value: str = "standardised value"
) -> tuple[Figure, str]:
    """A panel a cluster, with bars of one standard deviation. Past 20, the largest are shown."""
    frame = as_table(table)
    given, cluster = (
        as_named(labels, frame.index).to_numpy(),
        as_labels(labels, frame.index).to_numpy(),
    )
    if cluster.max() < 0:
        raise InputError("Every gene is a singleton, so there is no cluster to draw.")
    groups = frame.loc[cluster >= 0].groupby(given[cluster >= 0])
    sizes = groups.size().nlargest(MOST_PANELS).sort_index()
    means, spreads = (
        part.loc[sizes.index].to_numpy() for part in (groups.mean(), groups.std(ddof=0))
    )

    rows = ceil(len(sizes) / (3 if len(sizes) <= 6 else 4))
    columns, height = ceil(len(sizes) / rows), max(3, 0.7 + 1.5 * rows)
    figure, x = new_figure(height), np.arange(1, frame.shape[1] + 1)
    wide, tall = 0.92 / columns, (1 - 0.65 / height) / rows
    limits = padded(np.concatenate([means - spreads, means + spreads]))
    for place, ((name, size), mean, spread) in enumerate(
        zip(sizes.items(), means, spreads, strict=True)
    ):
        row, column = divmod(place, columns)
        left, top = 0.08 + column * wide, 1 - row * tall
        ax = panel(figure, left, left + wide - 0.015, top - tall, top - 0.35 / height, ylim=limits)
        ax.set_title(f"Cluster {short(name, 6)}: {counted(int(size), 'gene')}", size=12)
        ax.locator_params(nbins=4, integer=True)
        ax.tick_params(
            labelleft=column == 0, labelbottom=place + columns >= len(sizes) and row == rows - 1
        )
        colour = cluster_colour(int(name) if isinstance(name, int | np.integer) else place)
        ax.axhline(0, color=PALE, lw=1)
        strokes(
            ax,
            np.transpose([[x, mean - spread], [x, mean + spread]], (2, 0, 1)),
            colour,
            1,
            alpha=0.5,
        )
        ax.plot(x, mean, color=colour)
    figure.supxlabel("condition", size=13)
    figure.supylabel(value, size=13, x=0.005)
    singletons = int((cluster < 0).sum())
    left_out = f" {counted(singletons, 'singleton')} not shown." if singletons else ""
    which = f"the {len(sizes)} largest of " if len(sizes) < groups.ngroups else ""
    return (
        figure,
        f"Mean profiles of {which}{counted(groups.ngroups, 'cluster')}, with bars of one "
        f"standard deviation.{left_out}",
    )
