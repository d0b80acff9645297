"""A question in a lesson, with feedback on every choice."""

import tomllib
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from ..errors import InputError, check_choice, check_count
from ..views.frames import paragraph
from ..views.questions import Question
from .parts import LessonWidget, Parts

QUIZZES = Path(__file__).parent.parent / "quizzes"


def quiz(lesson: str, number: int) -> "Quiz":
    """A lesson's question, counted from 1. It is kept in a file so the cell gives nothing away."""
    check_choice("lesson", lesson, sorted(path.stem for path in QUIZZES.glob("*.toml")))
    questions = tomllib.loads((QUIZZES / f"{lesson}.toml").read_text(encoding="utf-8"))["question"]
    check_count("number", number, 1, len(questions))
    return Quiz(Question(**questions[number - 1]))


def ask(question: Question) -> "Quiz":
    """A question of your own."""
    if not isinstance(question, Question):
        raise InputError("Pass ll.Question(prompt, right, why, wrong={choice: feedback}).")
    return Quiz(question)


def prompt_html(question: Question) -> str:
    return paragraph(question.prompt, "lesson-prompt")


def verdict(question: Question, choice: str) -> str:
    return paragraph(
        question.feedback(choice), "lesson-right" if choice == question.right else "lesson-wrong"
    )


class Quiz(LessonWidget):
    def __init__(self, question: Question) -> None:
        parts, self.question = Parts(), question
        prompt = parts.make(ipywidgets.HTML, value=prompt_html(question))
        self.buttons = [
            parts.button(text, partial(self._choose, text)) for text in question.choices
        ]
        self.feedback = parts.make(ipywidgets.HTML)
        choices = parts.make(ipywidgets.VBox, "lesson-choices", children=self.buttons)
        super().__init__(parts, "lesson-quiz", [prompt, choices, self.feedback])

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        prompt, choices = self.question.prompt, self.question.choices
        items = "".join(f"<li>{escape(choice)}</li>" for choice in choices)
        html = f"<p><strong>{escape(prompt)}</strong></p><ul>{items}</ul>"
        return {"text/plain": f"Question: {prompt}", "text/html": html}, {}

    def _choose(self, choice: str) -> None:
        self.feedback.value = verdict(self.question, choice)
        for button in self.buttons:
            button.button_style = "primary" if button.description == choice else ""
