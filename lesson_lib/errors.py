"""The one error that bad input raises, and the checks of plain arguments."""

from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy."""


def check_choice(argument: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(repr(choice) for choice in choices)
        raise InputError(f"{argument} must be one of {listed}; got {value!r}.")


def check_count(argument: str, value: object, least: int, most: int | None = None) -> None:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):  # type: ignore[operator]
        span = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise InputError(f"{argument} must be a whole number {span}; got {value!r}.")


def check_number(argument: str, value: object) -> None:
    if not isinstance(value, Real) or not abs(float(value)) < float("inf"):
        raise InputError(f"{argument} must be a finite number; got {value!r}.")


def check_size(job: str, genes: int, limit: int, matrices: int = 1) -> None:
    """Refuse a job before it allocates its `matrices` square matrices of floats."""
    if genes > limit:
        gigabytes = matrices * 8 * genes**2 / 1e9
        raise InputError(
            f"{job} takes at most {limit:,} rows; {genes:,} would need about {gigabytes:.1f} GB. "
            f"Keep the most variable genes first, with ll.screen(table, keep={limit})."
        )
