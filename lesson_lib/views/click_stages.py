"""CLICK with each of its stages on a switch, set against classes that are already known."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..algorithms.basic_click import MOST_VERTICES
from ..algorithms.click import SWITCHES, click
from ..data.labels import Labels, as_labels, as_named
from ..data.tables import Table, as_table
from ..errors import check_size
from ..measures.agreement import count_pairs
from .captions import Caption, Formula, counted, fixed, short
from .marks import label, panel, strokes
from .scenes import Exploration, switch
from .style import PALE, cluster_colour

ROWS, FEWEST_ROWS, CLASSES = 10, 6, 8


class ClickStages(Exploration):
    title = "A bar for each of CLICK's clusters, coloured by the known class of its genes"
    height = 3.5
    controls = {name: switch(name.capitalize(), True) for name in SWITCHES}

    def __init__(self, table: Table, known: Labels) -> None:
        self.table = as_table(table)
        check_size("ClickStages", len(self.table), MOST_VERTICES)
        self.known = as_labels(known, self.table.index, "known").to_numpy()
        given = as_named(known, self.table.index, "known").to_numpy()
        commonest = pd.Series(given[self.known >= 0]).value_counts().index[:CLASSES]
        self.classes = sorted(commonest, key=str)  # so a class has one colour in every picture
        self.colours = [*map(cluster_colour, range(len(self.classes))), PALE]
        self.kind = pd.Index(self.classes).get_indexer(pd.Index(given)) % len(self.colours)
        whole = click(self.table)
        self.model, self.longest = whole.model, whole.labels.value_counts().max()

    def layout(self, figure: Figure) -> None:
        self.ax = panel(figure, 0.14, 0.84, 0.1, 0.98, xlabel="Genes", xticks=[], yticks=[])
        names = [*map(short, self.classes), "other"][: self.kind.max() + 1]
        patches = [Patch(color=colour) for colour in self.colours]
        figure.legend(
            patches[: len(names)], names, loc="upper right", title="Known class", handlelength=1
        )

    def draw(self, **switches: Any) -> Caption:
        labels = click(self.table, self.model, **switches).labels.to_numpy()
        count, alone = labels.max() + 1, int((labels < 0).sum())
        rows = {f"cluster {k}": labels == k for k in range(count if count < ROWS else ROWS - 2)}
        if count >= ROWS:
            rows[f"{count - ROWS + 2} more"] = labels >= ROWS - 2
        rows["singletons"] = labels < 0
        sizes = np.array(
            [np.bincount(self.kind[genes], minlength=len(self.colours)) for genes in rows.values()]
        )
        edge, room = 1.1 * max(self.longest, sizes.sum(axis=1).max()), max(len(rows), FEWEST_ROWS)
        self.ax.set(xlim=(0, edge), ylim=(room - 0.4, -0.6))
        for ends, widths, colour in zip(sizes.cumsum(axis=1).T, sizes.T, self.colours, strict=True):
            bars = [
                [(end - width, row), (end, row)]
                for row, (end, width) in enumerate(zip(ends, widths, strict=True))
                if width
            ]
            strokes(self.ax, bars, colour, 160 / room, solid_capstyle="butt")
        for row, (name, size) in enumerate(zip(rows, sizes.sum(axis=1), strict=True)):
            label(self.ax, -0.01 * edge, row, name, ha="right")
            label(self.ax, size + 0.01 * edge, row, f"{size:,}", ha="left")
        off = [name for name, on in switches.items() if not on]
        named = " or ".join(filter(None, [", ".join(off[:-1]), *off[-1:]]))
        opening = f"Without {named}" if off else "With every stage"
        sentence = (
            f"{opening}, CLICK finds {counted(count, 'cluster')} and leaves "
            f"{counted(alone, 'singleton')}."
        )
        pairs = count_pairs(self.known, labels)
        if not any(pairs):
            return Caption(sentence)
        symbols = r"\frac{\text{pairs together in both}}{\text{pairs together in either}}"
        numbers = rf"\frac{{{pairs.both}}}{{{sum(pairs)}}}"
        return Caption(
            sentence,
            Formula(r"\text{Jaccard}", symbols, numbers, fixed(pairs.jaccard())),
        )
