"""A multiple-choice question, for a quiz or for the stepper's predict mode."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..errors import InputError
from .captions import number


@dataclass(frozen=True)
class Question:
    """All plain text. `wrong` maps each wrong choice to what a learner who picks it should hear."""

    prompt: str
    right: str
    why: str
    wrong: Mapping[str, str]

    def __post_init__(self) -> None:
        if not self.wrong or self.right in self.wrong or not all(self.wrong.values()):
            raise InputError(
                f"The question {self.prompt!r} needs at least one wrong choice, each with "
                "feedback and none the same as the right one."
            )

    @property
    def choices(self) -> list[str]:
        """In an order that is the same on every run and gives nothing away."""
        choices = sorted([self.right, *self.wrong])
        random.Random(self.prompt + "".join(choices)).shuffle(choices)
        return choices

    def feedback(self, choice: str) -> str:
        return f"Right. {self.why}" if choice == self.right else f"Not quite. {self.wrong[choice]}"


def choice_question(
    prompt: str, right: str, why: str, mistakes: Iterable[tuple[str, str]]
) -> Question | None:
    """Offer the first three distinct mistakes; there is nothing to ask if none is left."""
    wrong: dict[str, str] = {}
    for choice, feedback in mistakes:
        if choice != right and len(wrong) < 3:
            wrong.setdefault(choice, feedback)
    return Question(prompt, right, why, wrong) if wrong else None


def number_question(
    prompt: str, right: float, why: str, mistakes: Iterable[tuple[float, str]]
) -> Question | None:
    slips = [(number(value), text) for value, text in mistakes if abs(value - right) > 1e-12]
    return choice_question(prompt, number(right), why, slips)
