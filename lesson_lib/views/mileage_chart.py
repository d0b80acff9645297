"""A small symmetric matrix with its numbers, drawn like the mileage chart of a road atlas."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .captions import fixed, number
from .marks import blank_panel, boxes, heading, label, strokes
from .style import HIGHLIGHT, INK


class MileageChart:
    """Cells keep their size from frame to frame, so a shrinking matrix is seen to shrink."""

    def __init__(self, figure: Figure, right: float, names: Sequence[str], notes: int = 0) -> None:
        """`notes` is how many characters may follow a name on the diagonal."""
        rows, longest = max(len(names), 4), max(4, *map(len, names))
        self.size = 15 if rows <= 6 and longest < 8 else 12 if rows <= 10 else 10
        letter, room = 0.0095 * self.size, 10 * right - 0.1  # inches
        # A large chart has no room for names down the left: the diagonal names rows and columns.
        self.names_left = rows <= 10
        margin = letter * (longest + 1) if self.names_left else 0
        cell = min((room - margin - letter * (longest + notes)) / (rows - 1), 0.9)
        self.fits = cell / (0.0094 * self.size)  # characters in a cell
        self.ax = blank_panel(figure, 0.01, right)
        self.ax.set(xlim=(-margin / cell, (room - margin) / cell), ylim=(rows, 0))

    def draw(
        self,
        title: str,
        matrix: ArrayLike,
        names: Sequence[str],
        colours: Sequence[str],
        *,
        lit: Mapping[tuple[int, int], str] | None = None,
        ringed: Iterable[tuple[int, int]] = (),
        notes: Sequence[str] = (),
        shaded: bool = True,
    ) -> None:
        """`lit` colours some cells; if `shaded`, the others are darker the lower they are."""
        ax, values = self.ax, np.asarray(matrix)
        heading(ax, title)
        for i, (name, colour) in enumerate(zip(names, colours, strict=True)):
            style = {"size": self.size, "color": colour, "weight": "bold"}
            label(ax, i + 0.1, i + 0.5, name + (notes[i] if notes else ""), ha="left", **style)
            if self.names_left and i:
                label(ax, -0.1, i + 0.5, name, ha="right", **style)
        rows, columns = np.tril_indices(len(values), -1)
        if not len(rows):
            return
        cells = values[rows, columns]
        fills = colormaps["Blues"](0.42 - 0.3 * (cells - cells.min()) / (np.ptp(cells) or 1))
        if not shaded:
            fills[:] = to_rgba("#E6E6E6")
        for cell, colour in (lit or {}).items():
            fills[(rows == max(cell)) & (columns == min(cell))] = to_rgba(colour)
        outlines = list(boxes(columns, columns + 1, rows, rows + 1))
        ax.add_artist(PolyCollection(outlines, facecolors=fills, edgecolors="white"))
        texts = self._texts(cells)
        size = self.size * min(1, self.fits / max(map(len, texts)))
        for row, column, text in zip(rows, columns, texts, strict=True):
            label(ax, column + 0.5, row + 0.53, text, size=size)
        for cell in ringed:
            left, top = sorted(cell)
            strokes(ax, boxes(left, left + 1, top, top + 1), INK, 2.5, clip_on=False)

    def _texts(self, cells: np.ndarray) -> list[str]:
        texts = [number(value) for value in cells]
        largest = np.abs(cells).max()
        if max(map(len, texts)) <= self.fits:
            return texts
        if not 0.05 < largest < 1e5:
            return [number(value, 2) for value in cells]
        room = int(self.fits) - len(fixed(cells.min() if cells.min() < 0 else largest, 0)) - 1
        return [fixed(value, min(max(room, 1 if largest < 100 else 0), 3)) for value in cells]


def lit_row(row: int, size: int) -> dict[tuple[int, int], str]:
    return {(row, other): HIGHLIGHT for other in range(size)}
