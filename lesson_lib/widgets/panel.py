"""Controls over a page that is worked out afresh, with bad input shown as a message."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets

from ..errors import InputError
from ..views.canvas import Picture, image_metadata
from ..views.frames import paragraph
from .parts import LessonWidget, Parts


class Panel(LessonWidget):
    """`content` gives a picture or None, and the HTML to go below it."""

    def __init__(
        self, name: str, rows: list[list[Any]], content: Callable[[], tuple[Picture | None, str]]
    ) -> None:
        parts, self.name, self.content = Parts(), name, content
        self.picture: Picture | None = None
        self.page = parts.make(ipywidgets.HTML)
        toolbars = [parts.make(ipywidgets.HBox, "lesson-controls", children=row) for row in rows]
        super().__init__(parts, "lesson-desk", [*toolbars, self.page])
        self.add_class(f"lesson-desk-{name}")
        self.refresh()

    def refresh(self) -> None:
        self.picture = None
        with self.working():
            self.picture, below = self.content()
            self.page.value = (_html(self.picture) if self.picture else "") + below

    @contextmanager
    def working(self) -> Iterator[None]:
        """Dim the page meanwhile. JupyterLab hides a callback's error, so show it here."""
        self.page.add_class("lesson-working-on")
        try:
            yield
        except InputError as error:
            self.page.value = paragraph(str(error), "lesson-wrong")
        except Exception as error:
            self.page.value = paragraph(f"{type(error).__name__}: {error}", "lesson-error")
            raise
        finally:
            self.page.remove_class("lesson-working-on")

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        if self.picture is None:
            return {"text/html": self.page.value, "text/plain": f"Controls: {self.name}"}, {}
        data = {"image/png": self.picture.png, "text/plain": f"Controls: {self.picture.alt}"}
        return data, image_metadata(self.picture.alt)


def _html(picture: Picture) -> str:
    source = f"data:image/png;base64,{b64encode(picture.png).decode()}"
    return f'<img alt="{escape(picture.alt)}" src="{source}">' + paragraph(picture.alt, "")
