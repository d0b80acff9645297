"""The learner's side of a problem set: `work = ll.problem_set("03_linkage")`."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ..algorithms.steps import Step
from ..errors import InputError, check_choice
from .attempts import Attempt, OutOfTime, collect, described, quietly, time_limit
from .borrowing import borrowed_in
from .driving import first_departure, line_of
from .questions import Answer, Function, Question
from .sets import FORMAT, check_format, practice_answer, practice_numbers, questions_of
from .values import form, is_blank, unpack
from .verdicts import NOT_STARTED, RECORDED, RIGHT, WRONG, Verdict

SECONDS = 3  # until a learner's function counts as endless; it may import a library first
PRACTICE_SEED = 0


def problem_set(
    name: str, format: int = FORMAT, student: str | None = None, numbers: str | None = None
) -> "Workbook":
    """Open a problem set. `lessons assign` fills in `student` and their `numbers`."""
    check_format(format, "This notebook")
    return Workbook(name, sys._getframe(1).f_globals, student, numbers)


def with_borrowing(question: Question, attempt: Attempt, sources: Sequence[str]) -> Attempt:
    """Add what the source shows to what the run showed."""
    if question.rules is None:
        return attempt
    written = borrowed_in(sources, question.name, question.rules)
    return attempt._replace(borrowed=written or attempt.borrowed)


class Workbook:
    def __init__(
        self, name: str, namespace: dict[str, Any], student: str | None, numbers: str | None
    ) -> None:
        self.name, self.namespace, self.student = name, namespace, student
        self.questions = questions_of(name)
        self.for_credit = numbers is not None
        try:
            self.numbers = practice_numbers(name) if numbers is None else dict(json.loads(numbers))
        except (ValueError, TypeError):
            raise InputError("numbers was edited. Copy this cell from your handout.") from None

    def __repr__(self) -> str:
        return f"Problem set {self.name}, " + (
            f"for {self.student}" if self.for_credit else "with the practice numbers"
        )

    def given(self, name: str) -> Any:
        """A fresh copy of your numbers for a question."""
        check_choice("The question", name, self.numbers)
        return unpack(self.numbers[name])

    def check(self, name: str) -> Verdict:
        """Judge the variable or function of that name, as it now stands in the notebook."""
        verdict = self._verdict(name)
        if os.environ.get("NBGRADER_EXECUTION") and verdict.status != RIGHT:
            raise AssertionError(verdict)  # stock nbgrader knows a wrong answer only by an error
        hints = () if verdict.status == RIGHT else tuple(self.questions[name].hints)
        return replace(verdict, hints=hints)

    def watch(self, name: str) -> Any:
        """The stepper, driven by your function, open where the run first goes wrong."""
        from ..widgets.stepper import stepper

        driving = {k: q for k, q in self.questions.items() if isinstance(q, Function) and q.drive}
        check_choice("The question", name, driving)
        attempt = collect(driving[name].request(PRACTICE_SEED), self.namespace, SECONDS)
        if all(is_blank(result.value) for result in attempt.results):
            return Verdict(NOT_STARTED, f"Write `{name}`, then run this cell to see it at work.")
        try:
            steps, departs = self._driven(driving[name])
            return stepper(steps, start=departs or 0)
        except (Exception, OutOfTime) as error:
            return Verdict(WRONG, f"The algorithm cannot run on `{name}`. {described(error)}")

    def progress(self) -> pd.DataFrame:
        """Where every question stands."""
        rows = {name: (self._verdict(name).status, q.points) for name, q in self.questions.items()}
        return pd.DataFrame.from_dict(rows, orient="index", columns=["status", "worth"])

    def _verdict(self, name: str) -> Verdict:
        check_choice("The question", name, self.questions)
        question = self.questions[name]
        request = question.request(PRACTICE_SEED)
        attempt = collect(request, self.namespace, SECONDS)
        history = self.namespace.get("_ih", [])  # the cells that IPython has run
        attempt = with_borrowing(question, attempt, history)
        [first, *_] = attempt.results
        usable = not (is_blank(first.value) or first.error or attempt.borrowed)
        if isinstance(question, Answer) and self.for_credit and usable:
            return self._form_only(question, first.value)
        given = self.given(name) if isinstance(question, Answer) else None
        verdict = question.judge(attempt, request, given)
        if isinstance(question, Function) and question.drive and verdict.status == WRONG and usable:
            return replace(verdict, message=verdict.message + self._departure(question))
        return verdict

    def _form_only(self, question: Answer, value: Any) -> Verdict:
        """Saying right or wrong would let a student find a graded answer by trying."""
        wanted = form(question.tidied(practice_answer(question).value))
        if form(question.tidied(value)) != wanted:
            return Verdict(WRONG, f"It should be {wanted}, and it is {form(value)}.")
        return Verdict(
            RECORDED,
            "It has the right form, and is marked when you hand it in. For feedback on your "
            f"method, try the practice numbers in `exercises/{self.name}`.",
        )

    def _driven(self, question: Function) -> tuple[Sequence[Step], int | None]:
        assert question.drive
        right = question.drive(question.right)
        with time_limit(SECONDS), quietly():
            steps = question.drive(self.namespace[question.name])
        return steps, first_departure(steps, right, 10 * question.tolerance)

    def _departure(self, question: Function) -> str:
        try:
            steps, index = self._driven(question)
        except (Exception, OutOfTime):
            return ""  # the check has already said what is wrong
        if index is None:
            return ""
        return (
            f" In the stepper, your run first leaves the right one at step {index}: "
            f"“{line_of(steps[index])}”."
        )
