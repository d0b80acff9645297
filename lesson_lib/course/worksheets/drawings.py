"""Graphs and dendrograms as black-and-white SVG, for paper."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram

from ...algorithms.tree import Tree
from .problem import decimals, exact

LABEL_AT = {2: 0.21, 3: 0.38}  # how far along a hexagon's diagonals there is no crossing


def graph(W: pd.DataFrame, weighted: bool = True) -> str:
    """The vertices stand in a ring, whatever the edges. A negative edge is dashed."""
    weights, angles = W.to_numpy(), 2 * np.pi * np.arange(len(W)) / len(W)
    at = np.column_stack([150 + 125 * np.sin(angles), 100 - 86 * np.cos(angles)])
    lines, labels = [], []
    for i, j in np.argwhere(np.triu(weights, 1)):
        lines.append(_line([at[i], at[j]], "dashed" if weights[i, j] < 0 else ""))
        share = LABEL_AT.get(min(j - i, len(W) - j + i), 0.5)
        if weighted:
            x, y = at[i] + share * (at[j] - at[i])
            labels.append(_boxed(x, y, exact(weights[i, j])))
    for name, (x, y) in zip(W.index, at, strict=True):
        labels += [f'<circle cx="{x:.0f}" cy="{y:.0f}" r="11"/>', _text(x, y, name)]
    return _svg(f"A graph of {len(W)} vertices", lines + labels)


def tree_drawing(tree: Tree, places: int = 2) -> str:
    shape = dendrogram(tree.linkage, no_plot=True, labels=list(tree.names))
    across, up = 30 / len(tree.names), 160 / tree.linkage[:, 2].max()
    lines, labels = (
        [],
        [_text((5 + 10 * i) * across, 190, name) for i, name in enumerate(shape["ivl"])],
    )
    for xs, ys in zip(np.array(shape["icoord"]), np.array(shape["dcoord"]), strict=True):
        lines.append(_line(np.column_stack([xs * across, 180 - ys * up]).tolist()))
        labels.append(_boxed(xs.mean() * across, 180 - ys[1] * up, decimals(ys[1], places)))
    return _svg("The dendrogram, with its heights", lines + labels)


def _line(points: list, kind: str = "") -> str:
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return f'<polyline class="{kind}" points="{corners}"/>'


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}">{text}</text>'


def _boxed(x: float, y: float, text: str) -> str:
    """The box keeps the line under a number from passing for its minus sign."""
    width = 8 * len(text) + 6
    box = f'<rect x="{x - width / 2:.0f}" y="{y - 7:.0f}" width="{width}" height="14" rx="3"/>'
    return box + _text(x, y, text)


def _svg(alt: str, parts: list[str]) -> str:
    return f'<svg viewBox="0 0 300 200" role="img" aria-label="{alt}">{"".join(parts)}</svg>'
