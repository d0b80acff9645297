"""A picture that follows its controls."""

from functools import partial
from typing import Any

import ipywidgets

from ..errors import InputError
from ..views.captions import number
from ..views.frames import Frame, paragraph
from ..views.scenes import Control, Exploration
from .compound import COMPOUND
from .parts import LessonWidget, Parts
from .screen import Screen, State


def explore(exploration: Exploration) -> "Explorer":
    """Give a view its controls, as in `ll.explore(ll.views.Cut(tree))`."""
    if not isinstance(exploration, Exploration):
        raise InputError("Pass a view that has controls, as in ll.explore(ll.views.Cut(tree)).")
    return Explorer(exploration)


class Explorer(LessonWidget):
    def __init__(self, exploration: Exploration) -> None:
        parts, self.view = Parts(), exploration
        self.screen = Screen(parts, exploration)
        self.inputs = {
            name: _input(parts, control) for name, control in exploration.controls.items()
        }
        for name, widget in self.inputs.items():
            widget.observe(partial(self._show, name), "value")
        toolbar = parts.make(
            ipywidgets.HBox, "lesson-controls", children=list(self.inputs.values())
        )
        self._show(next(iter(self.inputs)))
        super().__init__(parts, "lesson-explorer", [toolbar, self.screen.html])

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.screen.still(self.state(), "Controls")

    def state(self, **changed: Any) -> State:
        return tuple(
            (name, changed.get(name, widget.value)) for name, widget in self.inputs.items()
        )

    def _show(self, moved: str, change: Any = None) -> None:
        """The control that moved last will probably move again, so paint its neighbours."""
        if self.view.controls[moved].kind in COMPOUND:  # any of its parts could be next
            self.screen.show(self.state(), explanation, [])
            return
        options = self.view.controls[moved].options
        at = options.index(self.inputs[moved].value)
        way = -1 if change and options.index(change.old) > at else 1
        near = [options[i] for i in (at + way, at + 2 * way, at - way) if 0 <= i < len(options)]
        self.screen.show(
            self.state(), explanation, [self.state(**{moved: value}) for value in near]
        )


def explanation(frame: Frame) -> str:
    """The HTML below the picture."""
    return paragraph(frame.sentence, "lesson-sentence") + frame.formula_html


def _input(parts: Parts, control: Control) -> Any:
    if control.kind in COMPOUND:
        return COMPOUND[control.kind](parts, control)
    make = partial(parts.make, description=control.label, value=control.start)
    if control.kind == "switch":
        return make(ipywidgets.Checkbox, indent=False)
    if control.kind == "choice":
        return make(ipywidgets.Dropdown, options=control.options)
    return make(ipywidgets.SelectionSlider, options=[(number(v), v) for v in control.options])
