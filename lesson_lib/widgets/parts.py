"""What all the course's widgets are built from."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets

FOLDER = Path(__file__).parent


class Parts:
    """Makes the parts of one widget.

    Every part normally opens two more channels to the browser, for its layout and its style.
    The stylesheet does that job, so the parts share theirs, and the widget appears sooner.
    """

    def __init__(self) -> None:
        self.layout = ipywidgets.Layout()
        self.styles: dict[type, Any] = {}

    def make(self, kind: type[ipywidgets.Widget], css_class: str = "", **traits: Any) -> Any:
        if kind in self.styles:
            traits["style"] = self.styles[kind]
        part = kind(layout=self.layout, _dom_classes=css_class.split(), **traits)
        if part.has_trait("style"):
            self.styles[kind] = part.style
        return part

    def button(
        self, name: str, action: Callable[[], None], css_class: str = "", **traits: Any
    ) -> Any:
        button = self.make(ipywidgets.Button, css_class, description=name, **traits)
        button.on_click(lambda _: action())
        return button

    def stylesheet(self) -> Any:
        return self.make(
            ipywidgets.HTML, "lesson-hidden", value=f"<style>{_text('style.css')}</style>"
        )

    def arrow_keys(self) -> Any:
        script = {"application/javascript": _text("keys.js")}
        output = {"output_type": "display_data", "data": script, "metadata": {}}
        return self.make(ipywidgets.Output, "lesson-hidden", outputs=[output])


@functools.cache
def _text(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


class LessonWidget(ipywidgets.VBox):
    """A widget whose output also carries a still version, for viewers with no kernel."""

    def __init__(self, parts: Parts, css_class: str, children: list[Any]) -> None:
        classes = ["lesson-widget", css_class]
        super().__init__([parts.stylesheet(), *children], layout=parts.layout, _dom_classes=classes)

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The data and the metadata of that version."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self.still()
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {**data, "application/vnd.jupyter.widget-view+json": view}, metadata
