"""Turn figures into PNG images, without pyplot."""

import functools
import io
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any, ParamSpec

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .captions import Caption
from .scenes import Scene
from .stamps import draw_quickly
from .style import course_style

WIDTH, DPI = 10, 120
SHOWN_WIDTH = 960  # pixels on the page, where there is room
Arguments = ParamSpec("Arguments")


def new_figure(height: float = 3.7) -> Figure:
    figure = Figure((WIDTH, height), DPI)
    FigureCanvasAgg(figure)
    return figure


def _png(canvas: Any, effort: int) -> bytes:
    """A palette image is a third of the size, and quicker to compress and to send."""
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    file = io.BytesIO()
    palette = pixels.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    colours, paper = palette.getpalette() or [], 3 * palette.crop((0, 0, 1, 1)).tobytes()[0]
    colours[paper : paper + 3] = 255, 255, 255  # averaging would tint it, differently each frame
    palette.putpalette(colours)
    palette.save(file, "png", compress_level=effort)
    return file.getvalue()


def image_metadata(alt: str) -> dict[str, Any]:
    return {"image/png": {"alt": alt, "width": SHOWN_WIDTH}}


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """A still picture. `figure.savefig(...)` saves it in any format."""

    figure: Figure
    alt: str
    png: bytes

    def __repr__(self) -> str:
        return f"Picture: {self.alt}"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        image = {"image/png": self.png, "text/plain": repr(self)}
        display(image, metadata=image_metadata(self.alt), raw=True)
        # JupyterLab ignores an image's alt text, so it is also shown as a caption.
        text = escape(self.alt).replace("$", "<span>$</span>")
        display({"text/html": f"<p><em>{text}</em></p>"}, raw=True)


def picture(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Picture]:
    """Decorates a function that returns a `new_figure` and its alt text."""

    @functools.wraps(draw)
    def styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        with course_style():
            figure, alt = draw(*args, **kwargs)
            figure.canvas.draw()
            return Picture(figure, alt, _png(figure.canvas, effort=7))

    return styled


class Canvas:
    """Paints the frames of one scene over its backdrop."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.figure = scene, new_figure(scene.height)
        self.agg = FigureCanvasAgg(self.figure)
        with course_style():
            scene.layout(self.figure)
            self.agg.draw()
        self.backdrop = self.agg.copy_from_bbox(self.figure.bbox)
        self.axes = self.figure.axes
        for ax in self.axes:
            ax.set_autoscale_on(False)
        self.permanent = set(self._artists())

    def paint(self, **state: Any) -> tuple[bytes, Caption]:
        with course_style():
            try:
                caption = self.scene.draw(**state)
                self.agg.restore_region(self.backdrop)
                for artist in sorted(self._added(), key=Artist.get_zorder):
                    draw_quickly(artist, self.agg.get_renderer())
                return _png(self.agg, effort=1), caption
            finally:
                for artist in self._added():
                    artist.remove()

    def _artists(self) -> list[Artist]:
        return [child for parent in [self.figure, *self.axes] for child in parent.get_children()]

    def _added(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self.permanent]
