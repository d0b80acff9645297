"""A score against the number of clusters."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..data.tables import Table, as_table
from ..errors import check_count
from .canvas import new_figure, picture
from .captions import short
from .marks import panel
from .profile_plots import MARKERS
from .style import cluster_colour


@picture
def curves_by_k(scores: Table, value: str, apart: bool = False) -> tuple[Figure, str]:
    """A curve for each column of `scores`, whose index is k; with `apart`, a panel for each."""
    frame, figure = as_table(scores, gaps=False), new_figure(3.0)
    check_count("The number of columns", frame.shape[1], 1, 3)
    for k in frame.index:
        check_count("Each entry in the index of scores", k, 0)
    share = 1 / frame.shape[1]
    for place, (name, curve) in enumerate(frame.items()):
        if apart or not place:
            left, right = (
                (place * share + 0.11, (place + 1) * share - 0.02) if apart else (0.2, 0.75)
            )
            ax = panel(figure, left, right, 0.2, 0.88, xlabel="number of clusters, k", ylabel=value)
            ax.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
        ax.plot(frame.index, curve, marker=MARKERS[place], color=cluster_colour(place))
        ax.set_title(short(name, 24) if apart else "")
    names = [short(name, 20) for name in frame.columns]
    if not apart:
        ax.legend(ax.lines, names, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure, f"{value} against the number of clusters, for {', '.join(names)}."
