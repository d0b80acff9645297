"""CLICK's model of similarities, and the weight that it gives an edge (notes 4.1.2 and 4.1.3)."""

from dataclasses import dataclass
from math import inf, log, pi, sqrt
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, check_number


def log_normal(x: Any, mu: float, sigma: float) -> Any:
    """The log of a normal density. The density itself would round to 0 far from its mean."""
    return -0.5 * ((x - mu) / sigma) ** 2 - log(sigma * sqrt(2 * pi))


@dataclass(frozen=True, repr=False)
class MateModel:
    """A share p of pairs are mates. Similarity is normal: `_t` for mates, `_f` for non-mates."""

    p: float
    mu_t: float
    sigma_t: float
    mu_f: float
    sigma_f: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_number(name, value)
        if not 0 < self.p < 1:
            raise InputError(f"p, the share of mates, must lie between 0 and 1; got {self.p!r}.")
        for name, sigma in ("sigma_t", self.sigma_t), ("sigma_f", self.sigma_f):
            if not 1e-100 <= sigma <= 1e100:
                raise InputError(f"{name} must be above 0 (1e-100 to 1e100); got {sigma!r}.")
        if self.mu_t <= self.mu_f:
            raise InputError(
                f"Mates must be the more similar, but mu_t is {self.mu_t:g} and mu_f is "
                f"{self.mu_f:g}. The order is p, mu_t, sigma_t, mu_f, sigma_f."
            )

    def __repr__(self) -> str:
        return f"MateModel({', '.join(f'{k}={v:.3g}' for k, v in vars(self).items())})"

    @property
    def prior(self) -> float:
        """The log-odds that a pair are mates, before their similarity is seen."""
        return log(self.p / (1 - self.p))

    def evidence(self, similarity: Any, hold: bool = True) -> Any:
        """The log-likelihood ratio of mates to non-mates, for a number, an array or a DataFrame.

        With unequal sigmas it is a parabola. With `hold`, it stays level where that would fall.
        """
        s = _as_numbers(similarity)
        if hold and self.sigma_t != self.sigma_f:
            s = (np.minimum if self.sigma_t < self.sigma_f else np.maximum)(s, self.turning_point)
        return log_normal(s, self.mu_t, self.sigma_t) - log_normal(s, self.mu_f, self.sigma_f)

    def weight(self, similarity: Any, hold: bool = True) -> Any:
        """The log-odds that a pair are mates. `hold=False` is the formula of the notes."""
        return self.prior + self.evidence(similarity, hold)

    @property
    def turning_point(self) -> float:
        """The similarity at the top or the bottom of the parabola."""
        bend = 1 - (self.sigma_t / self.sigma_f) ** 2
        return self.mu_f + (self.mu_t - self.mu_f) / bend if bend else inf

    def crossing(self, prior: bool = True) -> float:
        """The similarity above which the weight (or the evidence alone) is positive."""
        # Measured in sigma_f from mu_f, it is the rising root of a x² + b x + c.
        gap, narrow = (self.mu_t - self.mu_f) / self.sigma_f, (self.sigma_f / self.sigma_t) ** 2
        a, b = (1 - narrow) / 2, gap * narrow
        c = (log(narrow) - gap * b) / 2 + prior * self.prior
        if b * b < 4 * a * c:
            return inf if a < 0 else -inf
        return self.mu_f - self.sigma_f * 2 * c / (b + sqrt(b * b - 4 * a * c))


def check_model(model: object) -> None:
    if not isinstance(model, MateModel):
        raise InputError(
            f"model must be a MateModel; got {type(model).__name__}. Write one out, as in "
            "ll.MateModel(0.2, 0.6, 0.2, 0, 0.3), or learn one with ll.fit_mate_model(S)."
        )


def _as_numbers(similarity: Any) -> Any:
    try:
        values = np.asarray(similarity, dtype=float)
    except (TypeError, ValueError):
        values = np.array(np.nan)
    if not np.isfinite(values).all():
        raise InputError("similarity must be a finite number, or an array of them with no gaps.")
    return similarity.astype(float) if isinstance(similarity, pd.DataFrame | pd.Series) else values
