"""The pictures of a whole analysis, from the raw values to the verdict."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from ..algorithms.tree import Tree
from ..study.checks import Match
from ..study.scales import some_rows
from ..study.study import Study
from .canvas import new_figure, picture
from .captions import counted, fixed, number, short
from .dendrograms import Dendrogram
from .heatmaps import colour_bar, colour_scale
from .marks import blank_panel, padded, panel, strokes
from .style import BLUE, GREY, INK, ORANGE, cluster_colour

MOST_NAMES = 16  # on one axis
BETTER = {"homogeneity": 1, "silhouette": 1, "WADP": -1}


def _histogram(ax: Axes, table: pd.DataFrame, ticks: int) -> None:
    values = some_rows(table)
    values = values[~np.isnan(values)]
    ax.stairs(*np.histogram(values, 40), fill=True, color=BLUE)
    ax.set_yticks([])
    ax.locator_params(axis="x", nbins=ticks)
    ax.xaxis.set_major_formatter(lambda x, _: _brief(x))


def _brief(value: float) -> str:
    unit, letter = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k") if abs(value) >= 1e3 else (1, "")
    return number(value / unit) + letter


@picture
def study_overview(study: Study) -> tuple[Figure, str]:
    """All the values, and each column's quartiles, before anything is done to them."""
    table, figure = study.raw, new_figure(2.7)
    ax = panel(figure, 0.04, 0.36, 0.22, 0.88, title="All values", xlabel="value", ylabel="cells")
    _histogram(ax, table, 4)
    shown = table.iloc[:: 1 + len(table) // 2000, :: 1 + table.shape[1] // 500]
    low, middle, high = shown.quantile([0.25, 0.5, 0.75]).to_numpy()
    x = np.arange(1, table.shape[1] + 1)[:: 1 + table.shape[1] // 500]
    ax = panel(figure, 0.47, 0.98, 0.22, 0.88, xlabel="column", ylabel="value")
    ax.set_title("Median and middle half of each column")
    ax.vlines(x, low, high, color=GREY, lw=1.5)
    ax.plot(x, middle, "o", color=BLUE, ms=4)
    ax.locator_params(axis="x", integer=True)
    ax.locator_params(axis="y", nbins=4)
    ax.yaxis.set_major_formatter(lambda y, _: _brief(y))
    gaps = counted(int(table.isna().to_numpy().sum()), "gap")
    return figure, (
        f"{study.name} has {counted(len(table), 'row')}, {counted(table.shape[1], 'column')} and "
        f"{gaps}. {study.scale.why}"
    )


@picture
def study_stages(study: Study) -> tuple[Figure, str]:
    """The values, and the number of genes, after each stage of preparation."""
    stages, figure, told = study.stages[study.recipe.transpose :], new_figure(2.7), []
    wide, before = 0.96 / len(stages), stages[0].table
    for place, (line, table) in enumerate(stages):
        ax = panel(figure, 0.04 + place * wide, 0.01 + (place + 1) * wide, 0.22, 0.74)
        _histogram(ax, table, 2)
        ax.set(xlabel="value", ylabel="" if place else "cells")
        lost = len(before) - len(table)
        change = f"{lost:,} dropped" if line.stage in ("few gaps", "screened") else ""
        if line.stage == "imputed":
            change = f"{int(before.isna().to_numpy().sum()):,} filled"
        title = f"{line.stage}\n{counted(len(table), 'gene')}\n{change}"
        ax.set_title(title, size=12, color=ORANGE if lost else INK)
        told.append(f"{line.stage} ({change})" if change else line.stage)
        before = table
    return figure, (
        f"Stages: {', '.join(told)}. That leaves {counted(len(before), 'gene')} in "
        f"{counted(before.shape[1], 'sample')}."
    )


@picture
def study_clusters(study: Study) -> tuple[Figure, str]:
    """The prepared table, sorted by its tree or by cluster."""
    table, labels, figure = study.table, study.labels.to_numpy(), new_figure()
    noun, across = ("gene", "sample") if study.recipe.of == "genes" else ("sample", "gene")
    order = np.argsort(labels % (labels.max() + 2), kind="stable")  # singletons last
    left = 0.06
    if isinstance(study.tree, Tree):
        order, shape, left = np.asarray(study.tree.order), Dendrogram(study.tree), 0.22
        side = panel(figure, 0.02, left - 0.03, 0.16, 0.97, yticks=[], xlabel="height")
        side.set(xlim=(1.02 * shape.y.max() or 1, 0), ylim=(shape.n - 0.5, -0.5))
        side.locator_params(axis="x", nbins=3)
        side.spines["left"].set_visible(False)
        strokes(side, shape.elbows[..., ::-1], INK, min(shape.width, 1) * 0.7)
    strip = blank_panel(figure, left - 0.025, left - 0.004, 0.16, 0.97)
    strip.imshow([[to_rgb(cluster_colour(label))] for label in labels[order].tolist()])
    ax = panel(figure, left, 0.77, 0.16, 0.97, xticks=[], yticks=[])
    scale = colour_scale(some_rows(table))
    ax.imshow(table.to_numpy()[order], **scale)
    ax.set_xlabel(counted(table.shape[1], across))
    ax.yaxis.tick_right()
    if len(table) <= MOST_NAMES:
        ax.set_yticks(range(len(table)), [short(name, 9) for name in table.index[order]])
    else:  # name the clusters that have room for it
        big = [c for c in range(labels.max() + 1) if (labels == c).mean() > 1 / MOST_NAMES]
        middles = [np.median(np.flatnonzero(labels[order] == c)) for c in big]
        ax.set_yticks(middles, [f"cluster {c}" for c in big])
    colour_bar(figure, scale, panel(figure, 0.9, 0.915, 0.16, 0.95), "prepared value")
    sizes = sorted(study.labels[labels >= 0].value_counts(), reverse=True)
    listed = ", ".join(map(str, sizes[:12])) + ", …" * (len(sizes) > 12)
    told = f"{counted(len(table), noun)} by {study.recipe.method}: {counted(len(sizes), 'cluster')}"
    told += f", holding {listed}." if sizes else "."
    if alone := int((labels < 0).sum()):
        told += f" In no cluster (grey): {alone:,}."
    if len(sizes) > 1 and sizes[0] > 0.9 * len(table):
        told += " One cluster holds nearly everything: the rest may only be outliers."
    return figure, told


@picture
def shuffled_control(scores: pd.DataFrame) -> tuple[Figure, str]:
    """The result of `against_shuffled`: a diamond for the real table, and a dot a shuffle."""
    figure, told = new_figure(2.5), []
    for place, (measure, sign) in enumerate(BETTER.items()):
        real, controls = scores[measure].iloc[0], scores[measure].iloc[1:].dropna()
        ax = panel(figure, 0.1 + 0.3 * place, 0.37 + 0.3 * place, 0.24, 0.86, ylim=(-0.6, 1.6))
        ax.set(title=f"{'Higher' if sign > 0 else 'Lower'} is better", xlabel=measure)
        ax.set_xlim(padded(np.array([0, 0.1, *scores[measure]])))
        ax.set_yticks([0, 1], ["shuffled", "real"] if place == 0 else ["", ""])
        ax.locator_params(axis="x", nbins=4)
        ax.plot(controls, np.linspace(-0.2, 0.2, len(controls)), "o", color=GREY, ms=8)
        ax.plot(real, 1, "D", color=BLUE, ms=12)
        if np.isnan(real):
            told.append(f"The {measure} is undefined for these clusters.")
        elif controls.empty:
            told.append(f"The {measure} is {fixed(real)}; no shuffle gave clusters to score.")
        else:
            beaten = int((sign * (real - controls) > 0).sum())
            told.append(
                f"The {measure} is {fixed(real)} and beats {beaten} of {len(controls)} shuffles "
                f"(mean {fixed(controls.mean())})."
            )
    return figure, " ".join(told)


@picture
def label_match(match: Match) -> tuple[Figure, str]:
    """The result of `against_labels`: how many of each cluster have each known label."""
    everything, figure = match.counts, new_figure(3.2)
    rows = everything.sum(axis=1).nlargest(10).index.sort_values()
    counts = everything.loc[rows, everything.sum().nlargest(8).index.sort_values()]
    ax = panel(figure, 0.1, 0.98, 0.19, 0.97, xlabel="known label", ylabel="cluster")
    ax.imshow(counts, cmap="Blues", vmin=0)
    ax.set_xticks(range(counts.shape[1]), [short(name, 80 // len(counts.T)) for name in counts])
    ax.set_yticks(range(len(counts)), ["none" if label < 0 else str(label) for label in rows])
    for (row, column), count in np.ndenumerate(counts.to_numpy()):
        colour = "white" if count > 0.55 * counts.to_numpy().max() else INK
        ax.text(column, row, str(count), ha="center", va="center", color=colour)
    told = f"{counted(int(everything.to_numpy().sum()), 'name')} matched"
    if len(match.unlabelled):
        told += f"; {len(match.unlabelled):,} had no label, such as '{match.unlabelled[0]}'"
    told += f". Jaccard is {fixed(match.jaccard)}, against {fixed(match.by_chance)} by chance."
    return figure, told + " Only the largest groups are shown." * (counts.shape != everything.shape)
