"""The two halves of EM for a mixture of Gaussians. Matrices have one row a component."""

from dataclasses import dataclass

import numpy as np

from ..data.tables import Floats
from .points import Points

NEGLIGIBLE = -60.0  # a share under e to this power is taken as 0, which saves much work


@dataclass(frozen=True, eq=False)
class Gaussians:
    """A round component has one variance. A full one has a variance along each of its axes."""

    weights: Floats
    means: Floats
    variances: Floats
    axes: Floats | None = None  # of each ellipse, as columns

    def __post_init__(self) -> None:
        for array in vars(self).values():
            if array is not None:
                array.setflags(write=False)  # steps share these

    @property
    def covariances(self) -> Floats:
        if self.axes is None:
            return self.variances[:, 0].copy()
        return self.axes * self.variances[:, None] @ self.axes.mT

    def log_densities(self, points: Points) -> Floats:
        """ln f_j(x_i), from each gene's squared distance to each mean in standard deviations."""
        if self.axes is None:
            squared = points.squared_distances(self.means) / self.variances
        else:
            rulers = self.axes / np.sqrt(self.variances[:, None])
            scaled = ((points.x - mu) @ ruler for mu, ruler in zip(self.means, rulers, strict=True))
            squared = np.array([np.einsum("ij,ij->i", u, u) for u in scaled])
        log_volume = points.m * np.log(2 * np.pi * self.variances).mean(axis=1, keepdims=True)
        return -0.5 * (squared + log_volume)


def expect(points: Points, model: Gaussians) -> tuple[Floats, float]:
    """The responsibilities z, by Bayes' rule, and the log-likelihood."""
    with np.errstate(divide="ignore"):  # a component may have weight 0
        logs = np.log(model.weights)[:, None] + model.log_densities(points)
    top = logs.max(axis=0)  # divide by the largest term, or a far gene would get 0 / 0
    logs -= top
    terms = np.exp(np.maximum(logs, NEGLIGIBLE)) * (logs > NEGLIGIBLE)
    total = terms.sum(axis=0)
    return terms / total, float((top + np.log(total)).sum())


def maximise(points: Points, z: Floats, old: Gaussians, covariance: str, floor: float) -> Gaussians:
    """The likeliest weights, means and variances, if gene i counts z[j, i] towards component j."""
    sizes = z.sum(axis=1, keepdims=True)
    weights, divisor = sizes[:, 0] / points.n, np.where(sizes > 0, sizes, 1)
    means = np.where(sizes > 0, z @ points.x / divisor, old.means)
    if covariance == "full":
        scatter = np.array([_scatter(points.x, *pair) for pair in zip(z, means, strict=True)])
        variances, axes = np.linalg.eigh(scatter / divisor[:, None])
        least = np.maximum(floor, 1e-14 * variances[:, -1:])  # anything less is rounding error
        return Gaussians(weights, means, np.maximum(variances, least), axes)
    variances = np.vecdot(z, points.squared_distances(means))[:, None] / (points.m * divisor)
    if covariance == "shared":
        variances[:] = weights @ variances
    return Gaussians(weights, means, np.maximum(variances, floor))


def _scatter(x: Floats, share: Floats, mean: Floats) -> Floats:
    """The sum over genes of share (x - mean)(x - mean)'."""
    weighted = (x[share > 0] - mean) * np.sqrt(share[share > 0, None])
    return weighted.T @ weighted
