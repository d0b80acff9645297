"""The kinds of question. Each says what to fetch from a notebook, and judges what comes back."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.steps import Step
from .attempts import Attempt, Request, Result, described, quietly, result_of
from .borrowing import Rules
from .values import Tidy, departure, form, is_blank, plain, shown
from .verdicts import NOT_STARTED, RECORDED, RIGHT, WRONG, Verdict

Random = np.random.Generator
CASES_A_SIZE = 4


class Mistake(NamedTuple):
    """A usual error: `gives` takes what the question's `right` takes, and makes that error."""

    message: str
    gives: Callable[..., Any]


class Need(NamedTuple):
    """One thing that an example must do, and an example that meets the earlier needs only."""

    message: str
    holds: Callable[[Any], Any]
    fails_on: Any


@dataclass(frozen=True, eq=False)
class Question:
    name: str  # of the variable or function in the notebook
    points: int
    _: KW_ONLY
    hints: Sequence[str] = ()

    @property
    def rules(self) -> Rules | None:
        """Which libraries may not do the work; None if any may."""
        return None

    def request(self, seed: int) -> Request:
        return Request(self.name)

    def judge(
        self, attempt: Attempt, request: Request, given: Any = None, reveal: bool = True
    ) -> Verdict:
        """Without `reveal`, the verdict holds no value from the key."""
        if all(is_blank(result.value) for result in attempt.results):
            return Verdict(NOT_STARTED, f"`{self.name}` is waiting for your answer.")
        if attempt.borrowed:
            why = f"`{attempt.borrowed}` does the work here. Do this step yourself."
            return Verdict(WRONG, why, "A library does the work.")
        if request.cases is None and (error := attempt.results[0].error):
            return Verdict(WRONG, f"`{self.name}` cannot be read as an answer. {error}")
        return self._judge(attempt.results, request, given, reveal)

    def _judge(
        self, results: Sequence[Result], request: Request, given: Any, reveal: bool
    ) -> Verdict:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Compared(Question):
    """A question that is judged against a right answer and the usual wrong ones."""

    right: Callable[..., Any]
    mistakes: Sequence[Mistake] = ()
    tidy: Tidy | None = None
    tolerance: float = 0
    steps: str | Sequence[str] = "entry"  # what one item of the answer is called, or each in turn

    def tidied(self, value: Any) -> Any:
        if self.tidy is None:
            return value
        result = result_of(self.tidy, value)
        return value if result.error else result.value

    def departure(self, found: Result, right: Result) -> tuple[Any, ...] | None:
        if found.error or right.error:
            return None if found.error[:8] == right.error[:8] else ()
        return departure(self.tidied(found.value), self.tidied(right.value), self.tolerance)

    def agree(self, found: Result, right: Result) -> bool:
        return self.departure(found, right) is None

    def where(self, found: Result, right: Result) -> str:
        path = self.departure(found, right)
        wanted = form(self.tidied(right.value))
        if form(self.tidied(found.value)) != wanted:
            return f"It should be {wanted}, and it is {form(found.value)}."
        if not path:
            return ""
        if isinstance(path[0], str):
            return f"It first goes wrong at `{path[0]}`."
        step = f"{self.steps} {path[0] + 1}" if isinstance(self.steps, str) else self.steps[path[0]]
        return f"It first goes wrong at {step}." + " All before that is right." * (path[0] > 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer(Compared):
    """A value that follows from numbers which differ from student to student."""

    practice: Any  # the numbers in exercises/ and in the worked solution
    draw: Callable[[Random], Any]  # other numbers, or None to draw again
    by_hand: bool = False
    tolerance: float = 0.011

    @property
    def rules(self) -> Rules | None:
        return Rules() if self.by_hand else None

    def expected(self, given: Any) -> Result:
        return Result(plain(self.right(given)))

    def tells_mistakes_apart(self, given: Any, right: Result) -> bool:
        seen = [right]
        for mistake in self.mistakes:
            with quietly():
                wrong = Result(plain(mistake.gives(given)))
            if any(self.agree(wrong, other) for other in seen):
                return False
            seen.append(wrong)
        return True

    def _judge(
        self, results: Sequence[Result], request: Request, given: Any, reveal: bool
    ) -> Verdict:
        found, right = results[0], self.expected(given)
        if self.agree(found, right):
            return Verdict(RIGHT)
        for mistake in self.mistakes:
            if self.agree(found, result_of(mistake.gives, given)):
                return Verdict(WRONG, mistake.message, mistake.message)
        return Verdict(WRONG, self.where(found, right) or f"It is not {shown(found.value)}.")


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Compared):
    """A step for the learner to write, tried on random inputs from the smallest up."""

    case: Callable[[Random, int], tuple[Any, ...]]  # the arguments of one call, of a given size
    sizes: Sequence[int] = (2, 3, 4, 6)
    accepts: Callable[..., Any] | None = None  # (result, *arguments), where ties allow several
    allow: Sequence[str] = ()
    forbid: Sequence[str] = ()
    drive: Callable[[Callable[..., Any]], Sequence[Step]] | None = None
    tolerance: float = 0.0006

    @property
    def rules(self) -> Rules:
        return Rules(self.allow, self.forbid)

    def request(self, seed: int) -> Request:
        random = np.random.default_rng(seed)
        cases = [self.case(random, size) for size in self.sizes for _ in range(CASES_A_SIZE)]
        return Request(self.name, cases, self.rules)

    def behaves_as(
        self, function: Callable[..., Any], results: Sequence[Result], request: Request
    ) -> bool:
        cases = request.cases or []
        return len(results) == len(cases) and all(
            self.agree(found, result_of(function, *case))
            for found, case in zip(results, cases, strict=True)
        )

    def _judge(
        self, results: Sequence[Result], request: Request, given: Any, reveal: bool
    ) -> Verdict:
        missing = [Result(error="It gave no result.")] * len(request.cases or [])
        for case, found in zip(request.cases or [], [*results, *missing], strict=False):
            right = result_of(self.right, *case)
            if right.error:
                raise RuntimeError(f"The key of {self.name} fails on its own case: {right.error}")
            if not self._passes(found, right, case):
                return self._named(results, request) or self._shown(case, found, right, reveal)
        return Verdict(RIGHT)

    def _passes(self, found: Result, right: Result, case: tuple[Any, ...]) -> bool:
        if self.accepts and not found.error:
            return bool(result_of(self.accepts, found.value, *case).value)
        return self.agree(found, right)

    def _named(self, results: Sequence[Result], request: Request) -> Verdict | None:
        for mistake in self.mistakes:
            if self.behaves_as(mistake.gives, results, request):
                return Verdict(WRONG, mistake.message, mistake.message)
        if len(results) > 1 and all(result == Result(results[0].value) for result in results):
            if results[0].value is None:
                why = "The function gives None. Is a `return` missing?"
            else:
                why = "The function gives the same result whatever its arguments are."
            return Verdict(WRONG, why, why)
        return None

    def _shown(self, case: tuple[Any, ...], found: Result, right: Result, reveal: bool) -> Verdict:
        names = inspect.signature(self.right).parameters
        arguments = (f"{name}={shown(plain(a))}" for name, a in zip(names, case, strict=False))
        said = (
            f"The smallest input tried on which it fails is `{self.name}({', '.join(arguments)})`."
        )
        if found.error:
            return Verdict(WRONG, f"{said} It stops with {found.error}")
        said += f" It gives `{shown(found.value)}`"
        said += f", where `{shown(right.value)}` is right." if reveal else "."
        return Verdict(WRONG, f"{said} {self.where(found, right)}".strip())


@dataclass(frozen=True, eq=False, kw_only=True)
class Repair(Function):
    """A function that is handed out with a bug in it. `bug` behaves as that one does."""

    bug: Callable[..., Any]

    def _named(self, results: Sequence[Result], request: Request) -> Verdict | None:
        if self.behaves_as(self.bug, results, request):
            return Verdict(NOT_STARTED, f"`{self.name}` still behaves as it did when you got it.")
        return super()._named(results, request)


@dataclass(frozen=True, eq=False, kw_only=True)
class Example(Question):
    """A counterexample to build: an array of numbers. Any that meets the needs is right."""

    shape: tuple[int | range, ...]  # the lengths that each axis may have
    needs: Sequence[Need]

    def _judge(
        self, results: Sequence[Result], request: Request, given: Any, reveal: bool
    ) -> Verdict:
        lengths = [range(n, n + 1) if isinstance(n, int) else n for n in self.shape]
        try:
            example = np.array(results[0].value, dtype=float)
            fits = all(n in allowed for n, allowed in zip(example.shape, lengths, strict=True))
        except (ValueError, TypeError):
            fits = False
        if not fits or not np.isfinite(example).all():
            counts = [f"{r[0]} to {r[-1]}" if len(r) > 1 else str(r[0]) for r in lengths]
            wanted = f"a list of {' lists of '.join(counts)} finite numbers"
            return Verdict(WRONG, f"It should be {wanted if counts else 'a finite number'}.")
        for need in self.needs:
            try:
                with quietly():
                    if not need.holds(example.copy()):
                        return Verdict(WRONG, need.message, need.message)
            except (ValueError, ArithmeticError, LookupError) as error:
                return Verdict(WRONG, f"The example cannot be used. {described(error)}")
        return Verdict(RIGHT)


@dataclass(frozen=True, eq=False, kw_only=True)
class Written(Question):
    """A few sentences, which a person marks. `rubric` gives the points of each criterion."""

    rubric: Mapping[str, int]

    def _judge(
        self, results: Sequence[Result], request: Request, given: Any, reveal: bool
    ) -> Verdict:
        if not isinstance(results[0].value, str):
            return Verdict(WRONG, "Write your answer as text, between triple quotes.")
        criteria = " ".join(f"{text} ({points})" for text, points in self.rubric.items())
        return Verdict(RECORDED, f"A person marks this one. The rubric, with points: {criteria}")
