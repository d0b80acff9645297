"""A heatmap in the order of its trees."""

import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from ..algorithms.tree import Tree
from ..data.labels import Labels
from ..data.tables import Table, as_table
from ..errors import InputError
from .canvas import new_figure, picture
from .captions import counted
from .dendrograms import Dendrogram, label_colours
from .heatmaps import colour_bar, colour_scale
from .marks import blank_panel, panel, strokes
from .style import INK

LEFT, RIGHT, BOTTOM = 0.17, 0.76, 0.07


@picture
def clustered_heatmap(
    table: Table,
    genes: Tree,
    samples: Tree | None = None,
    labels: Labels = None,
    value: str = "standardised expression",
) -> tuple[Figure, str]:
    """Rows follow the tree `genes`, columns the tree `samples`. `labels` may be of either."""
    frame = as_table(table)
    for argument, tree, names in ("genes", genes, frame.index), ("samples", samples, frame.columns):
        if tree is not None and not tree.names.equals(names):
            raise InputError(
                f"The tree passed as {argument} was not built on this table's {argument}."
            )
    frame = frame.iloc[genes.order, samples.order if samples else slice(None)]
    figure, top = new_figure(4.8), 0.8 if samples else 0.97
    scale = colour_scale(frame.to_numpy())
    ax = panel(figure, LEFT, RIGHT, BOTTOM, top, xticks=[], yticks=[])
    ax.imshow(frame.to_numpy(), **scale)
    ax.set_xlabel(counted(frame.shape[1], "sample" if samples else "condition"))
    ax.set_ylabel(counted(len(frame), "gene"))
    ax.yaxis.set_label_position("right")
    colour_bar(figure, scale, panel(figure, 0.83, 0.845, BOTTOM, 0.6), value)

    shape = Dendrogram(genes)
    side = blank_panel(figure, 0.005, LEFT - 0.025, BOTTOM, top)
    side.set(xlim=(1.02 * shape.y.max() or 1, 0), ylim=(shape.n - 0.5, -0.5))
    strokes(side, shape.elbows[..., ::-1], INK, min(shape.width, 1) * 0.7)
    if samples:
        shape = Dendrogram(samples)
        above = blank_panel(figure, LEFT, RIGHT, top + 0.04, 0.99)
        above.set(xlim=(-0.5, shape.n - 0.5), ylim=(0, 1.02 * shape.y.max() or 1))
        strokes(above, shape.elbows, INK, min(shape.width, 1.2))
    if labels is not None:
        _label_strip(figure, genes, samples, labels, top)
    order = "rows and columns" if samples else "rows"
    return (
        figure,
        f"Heatmap of {len(frame):,} genes by {frame.shape[1]:,} columns, with {order} in "
        "tree order.",
    )


def _label_strip(
    figure: Figure, genes: Tree, samples: Tree | None, labels: Labels, top: float
) -> None:
    """Labels are of the samples if they name any or, unnamed, if there is one for each."""
    tree = genes
    labels = labels if isinstance(labels, pd.Series) else getattr(labels, "labels", labels)
    if samples and (
        any(samples.names.isin(labels.index))
        if isinstance(labels, pd.Series)
        else len(labels) == len(samples.names)
    ):
        tree = samples
    colours, legend = label_colours(labels, tree.names, tree.order)
    tiles = [to_rgb(colour) for colour in colours]
    if tree is samples:
        blank_panel(figure, LEFT, RIGHT, top + 0.005, top + 0.04).imshow([tiles])
    else:
        blank_panel(figure, LEFT - 0.023, LEFT - 0.003, BOTTOM, top).imshow(
            [[tile] for tile in tiles]
        )
    figure.legend(handles=legend, loc="upper left", bbox_to_anchor=(0.81, 1), handlelength=1)
