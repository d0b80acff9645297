"""Controls that are made of several inputs and have one `value` between them."""

from typing import Any

import ipywidgets

from ..views.scenes import GRID_LIMIT, Control
from .parts import Parts


class Compound(ipywidgets.ValueWidget, ipywidgets.Box):
    """Subclasses say how the values of `inputs` make up `value`, and the reverse."""

    def __init__(self, parts: Parts, control: Control, inputs: list[Any], shown: list[Any]) -> None:
        super().__init__(
            children=shown, layout=parts.layout, _dom_classes=[f"lesson-{control.kind}"]
        )
        self.control, self.inputs, self.spreading = control, inputs, False
        self.observe(self._spread, "value")
        self.value = control.start
        for part in inputs:
            part.observe(self._gather, "value")

    def joined(self, values: list[Any]) -> tuple[Any, ...]:
        raise NotImplementedError

    def split(self) -> list[Any]:
        raise NotImplementedError

    def _gather(self, _: Any) -> None:
        if not self.spreading:
            self.value = self.joined([part.value for part in self.inputs])

    def _spread(self, _: Any) -> None:
        self.spreading = True
        for part, value in zip(self.inputs, self.split(), strict=True):
            part.value = value
        self.spreading = False


class Picks(Compound):
    def __init__(self, parts: Parts, control: Control) -> None:
        buttons = [parts.make(ipywidgets.ToggleButton, description=n) for n in control.options]
        super().__init__(parts, control, buttons, [_label(parts, control.label), *buttons])

    def joined(self, values: list[Any]) -> tuple[Any, ...]:
        return tuple(position for position, on in enumerate(values) if on)

    def split(self) -> list[Any]:
        return [position in self.value for position in range(len(self.inputs))]


class Grid(Compound):
    def __init__(self, parts: Parts, control: Control) -> None:
        rows, columns = control.options
        limits: dict[str, Any] = {"min": -GRID_LIMIT, "max": GRID_LIMIT, "step": None}
        cells, lines = [], [[_label(parts, name) for name in ("", *columns)]]
        for row in rows:
            line = [
                parts.make(ipywidgets.BoundedFloatText, description=f"{row}, {column}", **limits)
                for column in columns
            ]
            cells += line
            lines.append([_label(parts, row), *line])
        stacked = [parts.make(ipywidgets.HBox, children=line) for line in lines]
        super().__init__(parts, control, cells, [parts.make(ipywidgets.VBox, children=stacked)])

    def joined(self, values: list[Any]) -> tuple[Any, ...]:
        width = len(self.control.options[1])
        return tuple(tuple(values[left : left + width]) for left in range(0, len(values), width))

    def split(self) -> list[Any]:
        return [value for row in self.value for value in row]


def _label(parts: Parts, text: str) -> Any:
    return parts.make(ipywidgets.Label, value=text)


COMPOUND = {"picks": Picks, "grid": Grid}
