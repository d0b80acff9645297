"""The silhouette, the gap statistic and BIC over k, side by side."""

from matplotlib.figure import Figure

from ..errors import InputError
from ..measures.choose_k import Choice
from .canvas import new_figure, picture
from .marks import panel
from .style import BLUE, HIGHLIGHT, INK

TITLES = {"silhouette": "Silhouette: highest", "gap": "Gap: levels off", "bic": "BIC: lowest"}


@picture
def k_scores(choice: Choice) -> tuple[Figure, str]:
    """Plot the result of `choose_k`, with each measure's choice ringed."""
    if not isinstance(choice, Choice):
        raise InputError("Pass the result of ll.choose_k.")
    figure, scores = new_figure(3.2), choice.scores
    for place, (measure, title) in enumerate(TITLES.items()):
        values, k = scores[measure], choice.best[measure]
        thousands = values.abs().max() >= 10_000
        values = values / 1000 if thousands else values
        ax = panel(
            figure, place / 3 + 0.09, (place + 1) / 3 - 0.01, 0.18, 0.89, title=title, xlabel="k"
        )
        ax.set_ylabel(
            {"silhouette": "mean score", "gap": "gap", "bic": "BIC"}[measure]
            + " / 1000" * bool(thousands)
        )
        ax.set_xticks(scores.index[:: -(-len(scores) // 9)])
        ax.errorbar(
            scores.index,
            values,
            scores["gap_error"] if measure == "gap" else None,
            fmt="o-",
            color=BLUE,
        )
        ax.plot(k, values[k], "o", ms=17, mfc=HIGHLIGHT, mec=INK, zorder=1)
        ax.margins(0.08, 0.1)
    told = "The silhouette chooses {silhouette}, the gap {gap} and BIC {bic}.".format(**choice.best)
    return figure, f"Three measures over the number of clusters. {told}"
