"""The words and the formula that go with a picture."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

Shown = TypeVar("Shown")


class Formula(NamedTuple):
    """LaTeX, shown as `name = symbols = numbers = value`. Keep users' names out of it."""

    name: str
    symbols: str
    numbers: str
    value: str


class Caption(NamedTuple):
    sentence: str  # plain text: what happened, and why
    formula: Formula | None = None


def number(value: float, digits: int = 4) -> str:
    """A number for a sentence or a picture."""
    whole = 10**digits <= abs(value) < 1e7
    return (f"{value:.0f}" if whole else f"{value + 0.0:.{digits}g}").replace("-", "−")


def fixed(value: float, decimals: int = 2) -> str:
    """A number with a set count of decimals, and no sign on a rounded zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def tex(value: float, digits: int = 4) -> str:
    """A number for a formula."""
    mantissa, _, exponent = number(value, digits).replace("−", "-").partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa


def term(value: float, digits: int = 4) -> str:
    """A number for a formula, in brackets if it is negative."""
    return f"({tex(value, digits)})" if value < 0 else tex(value, digits)


def listed(
    values: Sequence[float] | np.ndarray, between: str, most: int = 4, digits: int = 4
) -> str:
    """LaTeX for the first few of some numbers."""
    shown = [tex(value, digits) for value in values[:most]]
    return between.join(shown + [r"\ldots"] * (len(values) > most))


def vector(values: np.ndarray, digits: int = 3) -> str:
    """LaTeX for a point; only its first two coordinates are written out."""
    coordinates = listed(values, ", ", 2, digits)
    return f"({coordinates})" if len(values) > 1 else coordinates


def by_title(shown: Shown | dict[str, Shown]) -> dict[str, Shown]:
    """A picture takes one thing, or several under their titles."""
    return shown if isinstance(shown, dict) else {"": shown}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short(name: object, width: int = 12) -> str:
    """A name on one line, cut to fit a picture."""
    text = " ".join(str(name).split())
    return text if len(text) <= width else text[: width - 1] + "…"
