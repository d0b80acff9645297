"""Each widget as plain HTML. Whatever `player.js` shows is made here, by the live widget's code."""

import json
import zlib
from base64 import b64encode
from html import escape
from typing import Any

import ipywidgets

from ...views.frames import paragraph
from ...views.listing import source_html
from ...views.questions import Question
from ...widgets.explorer import Explorer, explanation
from ...widgets.panel import Panel
from ...widgets.quiz import Quiz, prompt_html, verdict
from ...widgets.stepper import SECONDS_A_STEP, Stepper
from . import RECORDING
from .film import Film

NO_SCRIPTS = '<noscript><p class="lesson-note">{} needs JavaScript, which is off.</p></noscript>'


def site_form(widget: ipywidgets.Widget) -> dict[str, str]:
    """The widget's output, by media type."""
    if isinstance(widget, Stepper):
        return {"text/html": _stepper(widget), RECORDING: b64encode(recording(widget)).decode()}
    if isinstance(widget, Quiz):
        asking = _asking(widget.question) + '<div role="status"></div>'
        return {"text/html": _widget("quiz", asking + NO_SCRIPTS.format("Answering"))}
    if isinstance(widget, Explorer):
        frame = widget.screen.frame(widget.state())
        labels = ", ".join(control.label for control in widget.view.controls.values())
        still = frame.picture_html + explanation(frame) + _needs_kernel(f" ({labels})")
        return {"text/html": _widget("explorer", still)}
    still = widget.page.value if isinstance(widget, Panel) else ""
    return {"text/html": _widget("desk", still + _needs_kernel())}


def recording(stepper: Stepper) -> bytes:
    """Deflated: the length of a JSON header, the header, all patches' spans, all their values."""
    film, steps, patches = Film(stepper.frame(0).png), [], []
    sources: dict[str, int] = {}  # many steps light the same lines, so each listing has a number
    for index, place in enumerate(stepper.places):
        frame = stepper.frame(index)
        question = stepper.view.question(index) if index else None
        patches.append(patch := film.advance(frame.png))
        steps.append(
            {
                "alt": frame.alt,
                "explanation": stepper.explanation(index, frame),
                "source": sources.setdefault(source_html(place), len(sources)),
                "question": question and _asking(question),
                "patch": [len(patch.spans), len(patch.values)],
            }
        )
    size = {"width": film.width, "height": film.height}
    pace = {"seconds": SECONDS_A_STEP, "phaseEnds": stepper.phase_ends}
    header = json.dumps({**size, **pace, "steps": steps, "sources": [*sources]}).encode()
    header += b" " * (-len(header) % 4)  # the browser reads 32-bit numbers only where aligned
    spans, values = (b"".join(parts) for parts in zip(*patches, strict=True))
    return zlib.compress(len(header).to_bytes(4, "little") + header + spans + values)


def _stepper(stepper: Stepper) -> str:
    frame = stepper.frame(stepper.index)
    return _widget(
        "stepper",
        f'<div class="lesson-controls">{"".join(map(_control, stepper.controls))}</div>'
        + NO_SCRIPTS.format("Stepping")
        + f'{frame.picture_html}<div class="lesson-below">'
        + f"{stepper.explanation(stepper.index, frame)}</div>"
        + '<div class="visually-hidden" role="status"></div>',
    )


def _control(control: Any) -> str:
    """Disabled until the player has its recording."""
    if isinstance(control, ipywidgets.IntSlider):
        return (
            f'<span class="widget-slider"><input type="range" role="slider" aria-label="Step" '
            f'max="{control.max}" value="{control.value}" autocomplete="off" disabled>'
            f'<span class="widget-readout">{control.value}</span></span>'
        )
    style = f"mod-{control.button_style}" if control.button_style else ""
    classes, name = " ".join(["widget-button", style, *control._dom_classes]), control.description
    toggle = isinstance(control, ipywidgets.ToggleButton)
    pressed = f' aria-pressed="{json.dumps(control.value)}"' if toggle else ""
    return (
        f'<button class="{classes}" name="{name}" title="{control.tooltip or name}"{pressed} '
        f"disabled>{name}</button>"
    )


def _asking(question: Question) -> str:
    """Feedback waits in an attribute, where neither the eye nor the search index finds it."""
    buttons = "".join(
        f'<button class="widget-button" data-verdict="{escape(verdict(question, choice))}">'
        f"{escape(choice)}</button>"
        for choice in question.choices
    )
    return f'{prompt_html(question)}<div class="lesson-choices">{buttons}</div>'


def _needs_kernel(which: str = "") -> str:
    text = f"The controls here{which} need a Python kernel. To use them, open this in JupyterLab."
    return paragraph(text, "lesson-note")


def _widget(kind: str, html: str) -> str:
    """`tabindex` lets a click anywhere in it bring the arrow keys there."""
    return (
        f'<div class="lesson-widget lesson-{kind}" tabindex="-1">'
        f'<div class="widget-html-content">{html}</div></div>'
    )
