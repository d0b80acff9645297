"""Matrices as coloured cells, with their numbers where they fit."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh

from ..data.tables import Floats
from .captions import fixed, number
from .marks import label
from .style import EXPRESSION, INK, PALE

# Few shades make a small file, and stopping short of the darkest keeps black numbers legible.
SIGNED_SHADES = colormaps[EXPRESSION](np.linspace(0.2, 0.8, 13), bytes=True)
VALUE_SHADES = np.linspace((255, 250, 220, 255), (176, 146, 72, 255), 8).astype(np.uint8)
INVENTED_SHADES = colormaps["Purples"](np.linspace(0.3, 0.65, 4), bytes=True)
ABSENT = (236, 236, 236, 255)


def shaded(values: Floats, low: float, high: float, shades: np.ndarray) -> np.ndarray:
    """A colour for each cell; NaN is pale grey."""
    share = np.clip((np.nan_to_num(values) - low) / (high - low or 1), 0, 0.999)
    colours = shades[(share * len(shades)).astype(int)]
    colours[np.isnan(values)] = ABSENT
    return colours


def signed(values: Floats, limit: float) -> np.ndarray:
    """Blue below 0 and red above."""
    return shaded(values, -(limit or 1), limit or 1, SIGNED_SHADES)


def paint(ax: Axes, colours: np.ndarray) -> None:
    """Cell (i, j) spans j to j + 1 across and i to i + 1 down. The axes must show no ticks."""
    n, m = colours.shape[:2]
    ax.set_xlim(0, m)
    ax.set_ylim(n, 0)
    corners = np.dstack(np.meshgrid(range(m + 1), range(n + 1)))
    fills, lined = colours.reshape(-1, 4) / 255, max(n, m) <= 12
    mesh = QuadMesh(corners, antialiased=False, facecolors=fills, edgecolors=PALE, lw=0.6 * lined)
    ax.add_collection(mesh, autolim=False).set_clip_on(False)


def brief(value: float, largest: float, digits: int = 1) -> str:
    """A number with just the digits that matter beside `largest`: `digits` decimals near 10."""
    if not 0.05 <= largest < 1e5:
        return number(value if abs(value) > 1e-9 * largest else 0, 2)
    text = fixed(value, 0 if largest >= 100 else digits if largest >= 2 else 2)
    return text.rstrip("0").rstrip(".") if "." in text else text


def write(ax: Axes, values: Floats, size: float = 13, colours: Any = INK, digits: int = 1) -> None:
    """Put the numbers in their cells, unless they would be too small to read."""
    known = np.argwhere(~np.isnan(values))
    if not len(known):
        return
    largest = np.nanmax(np.abs(values))
    texts = [brief(values[i, j], largest, digits) for i, j in known]
    inches = ax.get_position().width * 10 / values.shape[1]
    size = min(size, int(inches / (0.0088 * max(map(len, texts)))))
    if size >= 8:
        inks = np.broadcast_to(colours, values.shape)
        for (i, j), text in zip(known, texts, strict=True):
            label(ax, j + 0.5, i + 0.54, text, size=size, color=inks[i, j])
