"""What a check says, in a notebook and as text."""

import re
from dataclasses import dataclass
from html import escape

NOT_STARTED, WRONG, RIGHT = "not started", "wrong", "right"
RECORDED = "recorded"  # there is an answer, and somebody else will judge it
NOT_GRADED = "not graded"

_COLOURS = {RIGHT: "#0072b2", WRONG: "#d55e00"}


def as_html(text: str) -> str:
    """Escape the text, and set what stands in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


@dataclass(frozen=True, repr=False)
class Verdict:
    status: str
    message: str = ""
    mistake: str = ""  # the same words for everyone who made it, for the class summary
    hints: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.message}".strip()

    def _repr_html_(self) -> str:
        hints = ""
        for number, hint in reversed(list(enumerate(self.hints, 1))):  # each holds the next
            summary = f'<summary style="cursor: pointer">Hint {number}</summary>'
            hints = f"<details>{summary}<p>{as_html(hint)}</p>{hints}</details>"
        edge = f"border-left: 5px solid {_COLOURS.get(self.status, '#888')}; padding: 4px 12px"
        said = f"<strong>{self.status.capitalize()}.</strong> {as_html(self.message)}"
        return f'<div style="{edge}"><p>{said}</p>{hints}</div>'
