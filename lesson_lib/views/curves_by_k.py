"""A score against the number of clusters."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..data.tables import Table, as_table
from ..errors import check_count
from .canvas import new_figure, picture
from .captions import number, short
from .marks import panel
from .style import BLUE


@picture
def curves_by_k(scores: Table, value: str) -> tuple[Figure, str]:
    """A panel for each column of `scores`, whose index is k. `value` names the score."""
    frame, figure, told = as_table(scores, gaps=False), new_figure(3.0), []
    check_count("The number of columns", frame.shape[1], 1, 3)
    for k in frame.index:
        check_count("Each entry in the index of scores", k, 0)
    share = 1 / frame.shape[1]
    for place, (name, curve) in enumerate(frame.items()):
        ax = panel(figure, place * share + 0.11, (place + 1) * share - 0.02, 0.2, 0.88)
        ax.set(title=short(name, 24), xlabel="number of clusters, k", ylabel=value)
        ax.plot(frame.index, curve, "o-", color=BLUE)
        ax.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
        lowest = frame.index[np.argmin(curve)]
        told.append(f"{name}: from {number(curve.iloc[0], 3)}, lowest at k = {lowest}.")
    return figure, f"{value} against k. {' '.join(told)}"
