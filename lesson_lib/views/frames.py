"""One state of a scene, as the HTML that a widget shows."""

from base64 import b64encode
from html import escape
from typing import Any, NamedTuple

from .canvas import DPI, WIDTH, Canvas
from .captions import Formula
from .maths import mathml


class Frame(NamedTuple):
    png: bytes
    alt: str
    sentence: str
    picture_html: str
    formula_html: str


def paint_frame(canvas: Canvas, **state: Any) -> Frame:
    png, (sentence, formula) = canvas.paint(**state)
    alt = f"{canvas.scene.title}. {sentence}"
    picture = (
        f'<img alt="{escape(alt)}" width="{WIDTH * DPI}" height="{canvas.scene.height * DPI:.0f}" '
        f'decoding="sync" src="data:image/png;base64,{b64encode(png).decode()}">'
    )
    return Frame(png, alt, sentence, picture, formula_html(formula) if formula else "")


def formula_html(formula: Formula) -> str:
    name, *sides = formula
    rows = "".join(f"<span>=</span>{_full_size(side)}" for side in sides)
    return f'<div class="lesson-formula">{_full_size(name)}{rows}</div>'


def _full_size(latex: str) -> str:
    return mathml(latex).replace('display="inline"', 'displaystyle="true"', 1)


def paragraph(text: str, css_class: str) -> str:
    return f'<p class="{css_class}">{escape(text)}</p>'
