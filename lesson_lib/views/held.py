"""A learner's own function may put a number in a step that the formula does not give."""

import numpy as np

from .captions import Caption, Formula, number, tex


def as_held(sentence: str, formula: Formula, worked: float, held: float) -> Caption:
    """`formula` comes to `worked`. If the step holds something else, the caption says so."""
    if np.isclose(held, worked):
        return Caption(sentence, formula)
    return Caption(
        f"This step holds {number(held)}, as the picture shows. But the formula gives "
        f"{number(worked)}.",
        formula._replace(value=rf"{tex(worked)} \ne {tex(held)}"),
    )
