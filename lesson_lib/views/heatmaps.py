"""A table as colours."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ..data.tables import Floats, Table, as_table
from .canvas import new_figure, picture
from .captions import Caption, Formula, by_title, counted, fixed, number, short, tex
from .dendrograms import room_for_names
from .marks import label, panel
from .profile_plots import name_conditions
from .scenes import Exploration, choice, slider
from .style import DISTANCE, EXPRESSION, GAP

# The eye tells no more shades apart than this, and fewer shades make a smaller file.
SIGNED = colormaps[EXPRESSION].resampled(21).with_extremes(bad=GAP)


def colour_scale(values: Floats, limit: float | None = None) -> dict[str, Any]:
    """Signed values centre on white, and a few extremes do not wash out the rest."""
    known = values[~np.isnan(values)]
    if known.size and known.min() >= 0 and limit is None:
        return {
            "cmap": colormaps[DISTANCE].with_extremes(bad=GAP),
            "vmin": 0,
            "vmax": known.max() or 1,
        }
    limit = limit or (known.size and float(np.quantile(np.abs(known), 0.98, method="higher"))) or 1
    return {"cmap": SIGNED, "vmin": -limit, "vmax": limit}


def colour_bar(figure: Figure, scale: dict[str, Any], ax: Axes, meaning: str) -> None:
    figure.colorbar(
        ScalarMappable(Normalize(scale["vmin"], scale["vmax"]), scale["cmap"]), ax, label=meaning
    )


@picture
def heatmap(
    tables: Table | dict[str, Table],
    value: str = "log ratio",
    rows: str = "gene",
    columns: str = "condition",
    limit: float | None = None,
) -> tuple[Figure, str]:
    """One table, or several under their titles on one colour scale. Gaps are grey."""
    import seaborn  # slow to import, and needed only here

    titled = by_title(tables)
    frames = {title: as_table(table) for title, table in titled.items()}
    scale = colour_scale(np.concatenate([f.to_numpy().ravel() for f in frames.values()]), limit)
    tall = any(10 < len(frame) <= 20 for frame in frames.values())
    figure, share = new_figure(4.8 if tall else 3.7), 0.88 / len(frames)
    for place, (title, frame) in enumerate(frames.items()):
        named = [len(frame) <= 20, frame.shape[1] <= 20 / len(frames)]
        names = [
            [short(n, 11) for n in axis] if fits else False
            for axis, fits in zip(frame.axes, named, strict=True)
        ]
        margin = 0.04 + (0.011 * max(len(short(n, 11)) for n in frame.index) + 0.015) * named[0]
        bottom = 0.08 + room_for_names(frame.columns, figure.get_figheight()) * named[1]
        ax = panel(figure, place * share + margin, (place + 1) * share - 0.005, bottom, title=title)
        numbers = all(named) and max(frame.shape) <= 8
        seaborn.heatmap(
            frame.to_numpy(), ax=ax, cbar=False, annot=numbers, fmt=".3g",
            yticklabels=names[0], xticklabels=names[1], rasterized=True, **scale,
        )  # fmt: skip
        ax.tick_params(axis="y", rotation=0)
        ax.set(ylabel=counted(len(frame), rows), xlabel=counted(frame.shape[1], columns))
    colour_bar(figure, scale, panel(figure, 0.89, 0.905, 0.12), value)
    told = "; ".join(
        f"{title or 'heatmap'}, {len(f):,} by {f.shape[1]:,}" for title, f in frames.items()
    )
    colours = "dark is low" if scale["vmin"] == 0 else "blue is below 0 and red is above"
    return figure, f"{told[0].upper()}{told[1:]}. Colour is {value}: {colours}."


class HeatmapChoices(Exploration):
    """The same numbers under another row order, colour limit or colour map."""

    title = "A heatmap of genes in rows and conditions in columns"

    def __init__(self, table: Table) -> None:
        self.frame: pd.DataFrame = as_table(table)
        self.values = self.frame.to_numpy()
        filled = np.nan_to_num(self.values)
        self.orders = {
            "as in the file": np.arange(len(filled)),
            "by time of peak": np.argsort(filled.argmax(axis=1), kind="stable"),
            "by mean": np.argsort(-filled.mean(axis=1), kind="stable"),
            "by first column": np.argsort(-filled[:, 0], kind="stable"),
        }
        self.maps = {"blue, white, red": SIGNED, "rainbow": colormaps["jet"].with_extremes(bad=GAP)}
        self.controls = {
            "order": choice("Rows", *self.orders),
            "limit": slider("Colour limit", 0.25, 5, 0.25, 1.5),
            "colours": choice("Colours", *self.maps),
        }

    def layout(self, figure: Figure) -> None:
        genes, conditions = self.values.shape
        self.ax = panel(figure, 0.04, 0.87, 0.17, 0.97, ylabel=counted(genes, "gene"), yticks=[])
        name_conditions(self.ax, self.frame.columns)
        self.ax.set(xlim=(-0.5, conditions - 0.5), ylim=(genes - 0.5, -0.5))
        self.bar = panel(
            figure, 0.885, 0.9, 0.17, 0.97, xticks=[], yticks=[], xlim=(0, 1), ylim=(-1, 1)
        )
        label(self.bar, 5.8, 0, "log ratio", rotation=90)

    def draw(self, order: str, limit: float, colours: str) -> Caption:
        self.ax.imshow(self.values[self.orders[order]], self.maps[colours], vmin=-limit, vmax=limit)
        self.bar.imshow(np.linspace(1, -1, 128)[:, None], self.maps[colours], extent=(0, 1, -1, 1))
        for share in (-1, 0, 1):
            label(self.bar, 1.3, 0.96 * share, number(share * limit), ha="left", size=12)
        beyond, known = (np.abs(self.values) > limit).sum(), max((~np.isnan(self.values)).sum(), 1)
        sentence = (
            f"Rows are ordered {order}. {fixed(100 * beyond / known, 1)}% of the values lie beyond "
            f"±{number(limit)} and get the strongest colour. Gaps are grey."
        )
        symbols = r"\frac{\text{values beyond the limit}}{\text{all values}}"
        return Caption(
            sentence,
            Formula(
                r"\text{share}", symbols, rf"\frac{{{beyond}}}{{{known}}}", tex(beyond / known, 3)
            ),
        )
