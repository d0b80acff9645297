"""Average homogeneity against separation, after Figure 4.5 of the lecture notes."""

import pandas as pd
from matplotlib.figure import Figure

from ..errors import InputError
from .canvas import new_figure, picture
from .captions import counted, short
from .marks import padded, panel
from .style import INK, cluster_colour

MARKERS = "osD^vPX*"


@picture
def contest(scores: pd.DataFrame) -> tuple[Figure, str]:
    """Plot the rows of a `scorecard`. One whose scores are undefined is left out."""
    needed = ["H_ave", "S_ave", "singletons"]
    if not isinstance(scores, pd.DataFrame) or not set(needed) <= set(scores.columns):
        raise InputError("Pass the table that ll.scorecard gives.")
    scores, figure = scores[needed].dropna(), new_figure()
    if scores.empty:
        raise InputError("No clustering has two clusters, so none has a separation to plot.")
    H, S = scores["H_ave"].to_numpy(), scores["S_ave"].to_numpy()
    ax = panel(figure, 0.11, 0.62, 0.17, 0.97, xlim=padded(H, 0.12), ylim=padded(S, 0.12)[::-1])
    ax.set(xlabel="homogeneity (right is better)", ylabel="separation (up is better)")
    keys = [
        ax.plot(h, s, MARKERS[i % 8], ms=13, color=cluster_colour(i), mec=INK, alpha=0.85)[0]
        for i, (h, s) in enumerate(zip(H, S, strict=True))
    ]
    names = [
        f"{short(name, 16)}, {counted(int(n), 'singleton')}"
        for name, n in scores["singletons"].items()
    ]
    ax.legend(keys, names, loc="center left", bbox_to_anchor=(1, 0.5))
    best = scores.index[int(H.argmax())], scores.index[int(S.argmin())]
    return (
        figure,
        f"Average homogeneity against separation. {best[0]} is the most homogeneous, and "
        f"{best[1]} the best separated.",
    )
