"""A speed trick: most of a frame's time goes on text that the last frame had too.

So each plain label is rendered once, and its pixels are stamped wherever it appears again.
"""

import functools
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

MARGIN = 3  # pixels, for glyphs that reach past their box


def draw_quickly(artist: Artist, renderer: Any) -> None:
    if type(artist) is not Text or not _is_plain(artist):
        artist.draw(renderer)
        return
    pixels, left, bottom = _stamp(
        artist.get_text(),
        artist.get_fontproperties(),
        to_rgba(artist.get_color(), artist.get_alpha()),
        (artist.get_horizontalalignment(), artist.get_verticalalignment()),
        renderer.dpi,
    )
    x, y = artist.get_transform().transform(artist.get_unitless_position())
    renderer.draw_image(renderer.new_gc(), round(x) + left, round(y) + bottom, pixels)


def _is_plain(text: Text) -> bool:
    fancy = text.get_bbox_patch() or text.get_rotation() or text.get_path_effects()
    return not (fancy or text.get_clip_on()) and bool(text.get_text())


@functools.lru_cache(maxsize=2000)
def _stamp(
    words: str, font: FontProperties, colour: Any, align: tuple[str, str], dpi: float
) -> tuple[np.ndarray, int, int]:
    """The pixels of a label, and how far their corner is from its anchor."""
    text = Text(0, 0, words, color=colour, fontproperties=font, ha=align[0], va=align[1])
    text.set_figure(_scratch(dpi))
    box = text.get_window_extent().padded(MARGIN)
    left, bottom = round(box.x0), round(box.y0)
    sheet = RendererAgg(round(box.width), round(box.height), dpi)
    text.set_position((-left, -bottom))
    text.draw(sheet)
    return np.asarray(sheet.buffer_rgba())[::-1].copy(), left, bottom


@functools.cache
def _scratch(dpi: float) -> Figure:
    return FigureCanvasAgg(Figure((1, 1), dpi)).figure
