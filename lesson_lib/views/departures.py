"""For a run that a learner's function drives, in which a step may not hold what the rule gives."""

import numpy as np
from numpy.typing import ArrayLike

from .captions import Caption, Formula, number, term, tex, vector


def departs(held: ArrayLike, right: ArrayLike, scale: float = 1) -> bool:
    """By more than rounding, for numbers of about the size of `scale`."""
    return not np.allclose(held, right, rtol=0, atol=5e-4 * scale)


def error_formula(symbol: str, rule: str, held: ArrayLike, right: ArrayLike) -> Formula:
    """What the step holds, less what the rule gives. Both are numbers, or both are points."""
    one, other, error = (_written(value) for value in (held, right, np.subtract(held, right)))
    return Formula(r"\text{error}", f"{symbol} - {rule}", f"{one} - {other}", error)


def as_held(sentence: str, formula: Formula, worked: float, held: float) -> Caption:
    """`formula` comes to `worked`. If the step holds something else, the caption says so."""
    if np.isclose(held, worked):
        return Caption(sentence, formula)
    return Caption(
        f"This step holds {number(held)}, as the picture shows. But the formula gives "
        f"{number(worked)}.",
        formula._replace(value=rf"{tex(worked)} \ne {tex(held)}"),
    )


def _written(value: ArrayLike) -> str:
    numbers = np.ravel(value)
    return vector(numbers) if len(numbers) > 1 else term(numbers.item(), 3)
