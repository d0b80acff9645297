"""Linkage rules: the distance from a cluster i to the new cluster that r and s have formed.

Each takes the three old distances and the three sizes. `d_ir`, `d_is` and `n_i` are arrays, with
one entry for every i.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..data.tables import Floats
from ..errors import check_number

Rule: TypeAlias = Callable[[Floats, Floats, float, float, float, Floats], Floats]


def single(d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats) -> Floats:
    return np.minimum(d_ir, d_is)


def complete(
    d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats
) -> Floats:
    return np.maximum(d_ir, d_is)


def average(d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats) -> Floats:
    return (n_r * d_ir + n_s * d_is) / (n_r + n_s)


def weighted(
    d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats
) -> Floats:
    return (d_ir + d_is) / 2


def centroid(
    d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats
) -> Floats:
    return (n_r * d_ir + n_s * d_is) / (n_r + n_s) - n_r * n_s * d_rs / (n_r + n_s) ** 2


def median(d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats) -> Floats:
    return (d_ir + d_is) / 2 - d_rs / 4


def ward(d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats) -> Floats:
    return ((n_r + n_i) * d_ir + (n_s + n_i) * d_is - n_i * d_rs) / (n_r + n_s + n_i)


RULES: dict[str, Rule] = {
    r.__name__: r for r in (single, complete, average, weighted, centroid, median, ward)
}
ON_SQUARES = (centroid, median, ward)  # these take and give squared Euclidean distances


@dataclass(frozen=True)
class LanceWilliams:
    """The general rule, with coefficients of your choice. Pass it as `linkage`."""

    alpha_r: float = 0.5
    alpha_s: float = 0.5
    beta: float = 0
    gamma: float = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_number(name, value)

    def __call__(
        self, d_ir: Floats, d_is: Floats, d_rs: float, n_r: float, n_s: float, n_i: Floats
    ) -> Floats:
        blend = self.alpha_r * d_ir + self.alpha_s * d_is
        return blend + self.beta * d_rs + self.gamma * np.abs(d_ir - d_is)
