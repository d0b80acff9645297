"""Find a problem set's key, and draw variants of its numbers."""

import functools
import importlib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, check_choice
from .attempts import Result
from .questions import Answer, Question
from .values import form, pack, unpack

FORMAT = 1  # of handed-out notebooks, assignments and stored grades
KEYS = Path(__file__).parents[1] / "problem_sets"
MOST_DRAWS = 20_000
MOST_CANDIDATES = 300  # of the draws that the key itself does not reject
MOST_REPEATS = 25  # fair draws to try before two students may share an answer


def set_names() -> list[str]:
    return sorted(path.stem.removeprefix("set_") for path in KEYS.glob("set_*.py"))


def questions_of(name: str) -> dict[str, Question]:
    check_choice("The problem set", name, set_names())
    key = importlib.import_module(f"lesson_lib.problem_sets.set_{name}")
    return {question.name: question for question in key.QUESTIONS}


def answers_of(name: str) -> dict[str, Answer]:
    return {key: q for key, q in questions_of(name).items() if isinstance(q, Answer)}


def practice_numbers(name: str) -> dict[str, Any]:
    return {key: pack(question.practice) for key, question in answers_of(name).items()}


@functools.cache
def practice_answer(question: Answer) -> Result:
    return question.expected(unpack(pack(question.practice)))


def check_format(found: object, what: str) -> None:
    if found not in range(1, FORMAT + 1):
        raise InputError(
            f"{what} has format {found!r}, and this release reads formats up to {FORMAT}. "
            "Upgrade the package, or in a clone run `git pull`."
        )


def draw_variant(question: Answer, seed: int, taken: Sequence[Result] = ()) -> tuple[Any, Result]:
    """Packed numbers and their answer, which is not among `taken` if that can be helped.

    Variants are equally hard in that their answers have one form, and each usual mistake shows.
    """
    random, practice = np.random.default_rng(seed), practice_answer(question)
    draws = (question.draw(random) for _ in range(MOST_DRAWS))
    fair = []
    for drawn in islice((d for d in draws if d is not None), MOST_CANDIDATES):
        given = unpack(packed := pack(drawn))
        right = question.expected(given)
        if (
            form(question.tidied(right.value)) == form(question.tidied(practice.value))
            and not question.agree(practice, right)
            and question.tells_mistakes_apart(given, right)
        ):
            fair.append((packed, right))
            if len(fair) == MOST_REPEATS or not any(question.agree(t, right) for t in taken):
                break
    if not fair:
        raise InputError(
            f"{question.name} gave no variant that has the form of the practice answer and tells "
            "the right answer and all the mistakes apart."
        )
    return fair[-1]
