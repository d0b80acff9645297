"""Several tables, each given the same clustered heatmap."""

from matplotlib.figure import Figure

from ..algorithms.agglomerate import agglomerate
from ..data.tables import Table, as_table
from ..measures.distances import distances
from .canvas import new_figure, picture
from .captions import counted
from .dendrograms import Dendrogram
from .heatmaps import colour_bar, colour_scale
from .marks import blank_panel, panel, strokes
from .style import INK


@picture
def lineup(tables: dict[str, Table]) -> tuple[Figure, str]:
    """Standardised tables under their titles, rows in the order of average linkage on 1 - r."""
    figure, share = new_figure(3.5), 0.89 / len(tables)
    frames = {title: as_table(table) for title, table in tables.items()}
    scale = colour_scale(next(iter(frames.values())).to_numpy(), limit=2)
    for place, (title, frame) in enumerate(frames.items()):
        shape, left = Dendrogram(agglomerate(distances(frame))), place * share
        side = blank_panel(
            figure,
            left + 0.01,
            left + 0.32 * share,
            0.09,
            xlim=(1.5, 0),
            ylim=(shape.n - 0.5, -0.5),
        )
        strokes(side, shape.elbows[..., ::-1], INK, 0.7)
        ax = panel(
            figure,
            left + 0.33 * share,
            left + 0.89 * share,
            0.09,
            title=title,
            xticks=[],
            yticks=[],
        )
        ax.imshow(frame.to_numpy()[shape.order], **scale)
        ax.set(xlabel=counted(frame.shape[1], "condition"), ylabel=counted(len(frame), "gene"))
        ax.yaxis.set_label_position("right")
    colour_bar(figure, scale, panel(figure, 0.9, 0.915, 0.09), "standardised value")
    return (
        figure,
        f"Clustered heatmaps of the tables {', '.join(map(str, frames))}, all drawn in "
        "the same way.",
    )
