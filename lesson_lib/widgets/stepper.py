"""One widget that steps through any algorithm."""

import asyncio
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import partial
from typing import Any

import ipywidgets

from ..algorithms.steps import Step
from ..errors import check_count
from ..views.frames import Frame, paragraph
from ..views.listing import pseudocode_html, source_html
from ..views.questions import Question
from ..views.registry import view_of
from .parts import LessonWidget, Parts
from .quiz import prompt_html, verdict
from .screen import Screen, State, after_the_picture, later

LOOK_AHEAD = 3
SECONDS_A_STEP = 1.2
# Set by `lessons refresh`. A step from the middle tells a reader more than the empty start, but
# a learner should not wait for it to be painted.
FOR_READERS = "LESSONS_STILLS_FOR_READERS"


def stepper(steps: Iterable[Step], start: int = 0, predict: bool = False) -> "Stepper":
    """Step through a run, as in `ll.stepper(ll.agglomerate.steps(D, "average"))`.

    It opens at step `start`, and with `predict` it asks before it reveals.
    """
    return Stepper(tuple(steps) if isinstance(steps, Iterable) else (), start, predict)


class Stepper(LessonWidget):
    def __init__(self, steps: tuple[Step, ...], start: int, predict: bool) -> None:
        self.view, self.last = view_of(steps), len(steps) - 1
        check_count("start", start, 0, self.last)
        self.places = [step.place for step in steps]
        phases = [self.view.phase(index) for index in range(len(steps))]
        self.phase_ends = [i for i in range(self.last) if phases[i] != phases[i + 1]] + [self.last]
        self.index, self.direction = start, 1
        self.question: Question | None = None  # waiting for an answer
        self.verdict = ""  # on the last answer
        self.timer: asyncio.Handle | None = None

        self.parts = parts = Parts()
        self.screen = Screen(parts, self.view)
        self.slider = parts.make(ipywidgets.IntSlider, value=start, max=self.last, tooltip="Step")
        self.slider.observe(self._slid, "value")
        self.play = self._toggle("Play", "Step on by itself", self._play_or_pause, "lesson-play")
        self.predict = self._toggle(
            "Predict", "Ask before showing", self._cancel_question, on=predict
        )
        self.by_phase = self._toggle(
            "By phase", "Move a whole phase at a time", self._cancel_question
        )
        self.python = self._toggle("Python", "Show the real source", self._show)
        self.choices = parts.make(ipywidgets.HBox, "lesson-choices")
        self.next = parts.button(
            "Next step", self.forward, tooltip="Next step", button_style="primary"
        )
        self.controls = [
            parts.button("First", partial(self.go, 0)),
            parts.button("Previous step", self.back, tooltip="Previous step"),
            self.next,
            parts.button("Last", partial(self.go, self.last)),
            *(self.play, self.slider, self.by_phase, self.predict, self.python),
        ]
        toolbar = parts.make(ipywidgets.HBox, "lesson-controls", children=self.controls)
        self._show()
        super().__init__(
            parts, "lesson-stepper", [toolbar, self.screen.html, self.choices, parts.arrow_keys()]
        )

    def go(self, index: int, verdict: str = "") -> None:
        check_count("index", index, 0, self.last)
        self.direction = -1 if index < self.index and index > 0 or index == self.last else 1
        self.index, self.verdict = index, verdict
        self._ask(None)
        after_the_picture(self._move_slider)

    def forward(self) -> None:
        """Reveal the next step or, in predict mode, first ask about it."""
        target = self._neighbour(self.index, 1)
        if self.predict.value and not self.question and target == self.index + 1:
            with self.screen.reporting_errors():
                question = self.view.question(target)
            if question:
                self.play.value = False
                self._ask(question)
                return
        self.go(target)

    def back(self) -> None:
        self.go(self.index if self.question else self._neighbour(self.index, -1))

    def frame(self, index: int) -> Frame:
        return self.screen.frame(_state(index))

    def explanation(self, index: int, frame: Frame) -> str:
        """The HTML below a step's picture."""
        working = pseudocode_html(self.places[index]) + frame.formula_html
        sentence = paragraph(frame.sentence, "lesson-sentence")
        return f'{sentence}<div class="lesson-working">{working}</div>'

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self.screen.still(_state(self.index), f"Stepper, {self.last + 1:,} steps")
        if os.environ.get(FOR_READERS) and not self.index:
            middle, metadata = self.screen.still(_state(self.last // 2), "")
            data["image/png"] = middle["image/png"]
        return data, metadata

    def _neighbour(self, index: int, direction: int) -> int:
        if not self.by_phase.value:
            return min(max(index + direction, 0), self.last)
        ends = self.phase_ends
        if direction > 0:
            return ends[min(bisect_right(ends, index), len(ends) - 1)]
        return ([0, *ends])[bisect_left(ends, index)]

    def _show(self) -> None:
        ahead = [self.index]
        for _ in range(LOOK_AHEAD):
            ahead.append(self._neighbour(ahead[-1], self.direction))
        self.screen.show(_state(self.index), self._below, [_state(index) for index in ahead[1:]])

    def _below(self, frame: Frame) -> str:
        if self.question:
            return prompt_html(self.question)
        source = source_html(self.places[self.index]) if self.python.value else ""
        return self.verdict + self.explanation(self.index, frame) + source

    def _ask(self, question: Question | None) -> None:
        self.question, answered = question, self.choices.children
        self._show()
        if question or answered:
            self.choices.children = (
                [
                    self.parts.button(choice, partial(self._answer, question, choice))
                    for choice in question.choices
                ]
                if question
                else []
            )
            for button in answered:
                button.close()

    def _answer(self, question: Question, choice: str) -> None:
        if question is self.question:  # a double click must not answer twice
            self.next.focus()
            self.go(self.index + 1, verdict(question, choice))

    def _cancel_question(self) -> None:
        self._ask(None)

    def _move_slider(self) -> None:
        self.slider.value = self.index

    def _slid(self, change: Any) -> None:
        if change.new != self.index:
            self.go(change.new)

    def _play_or_pause(self) -> None:
        self.play.description = "Pause" if self.play.value else "Play"
        if self.timer:
            self.timer.cancel()
        if self.play.value and self.index == self.last:
            self.go(0)
            self.timer = later(SECONDS_A_STEP, self._tick)
        elif self.play.value:
            self._tick()

    def _tick(self) -> None:
        self.forward()
        if self.index == self.last:
            self.play.value = False
        if self.play.value:
            self.timer = later(SECONDS_A_STEP, self._tick)

    def _toggle(
        self, name: str, hint: str, action: Any, css_class: str = "", on: bool = False
    ) -> Any:
        toggle = self.parts.make(
            ipywidgets.ToggleButton, css_class, description=name, tooltip=hint, value=on
        )
        toggle.observe(lambda _: action(), "value")
        return toggle


def _state(index: int) -> State:
    return (("index", index),)
