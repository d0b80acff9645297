"""The two halves of EM for a mixture of Gaussians. Matrices have one row a component."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.linalg.blas import dtrmm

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
            rulers = np.linalg.qr((self.axes / np.sqrt(self.variances[:, None])).mT, "r")
            squared = np.array([*map(partial(_measured, points.x), self.means, rulers)])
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


def refit_means(points: Points, z: Floats, model: Gaussians) -> Gaussians:
    """Gene i counts z[j, i] towards mean j. A component with no share of any gene stays put."""
    sizes, sums = z.sum(axis=1, keepdims=True), (points.x.T @ z.T).T
    return replace(model, means=np.divide(sums, sizes, out=model.means.copy(), where=sizes > 0))


def refit_variances(
    points: Points, z: Floats, model: Gaussians, covariance: str, floor: float
) -> Gaussians:
    """Weighted mean squares about the new means, but no less than `floor`."""
    sizes = np.where(model.weights > 0, points.n * model.weights, 1)[:, None]
    if covariance == "full":
        scatter = np.array([_scatter(points.x, *pair) for pair in zip(z, model.means, strict=True)])
        variances, axes = np.linalg.eigh(scatter / sizes[:, None])
        return replace(model, variances=np.maximum(variances, least(variances, floor)), axes=axes)
    variances = np.vecdot(z, points.squared_distances(model.means))[:, None] / (points.m * sizes)
    if covariance == "shared":
        variances[:] = model.weights @ variances
    return replace(model, variances=np.maximum(variances, floor))


def least(variances: Floats, floor: float) -> Floats:
    """The floor, raised where an ellipse is so long that its width would be rounding error."""
    return np.maximum(floor, 1e-14 * variances.max(axis=1, keepdims=True))


def _measured(x: Floats, mean: Floats, ruler: Floats) -> Floats:
    """|ruler (x - mean)|² for each gene. A speed trick: `ruler` has been turned until it is
    triangular, which changes no length and halves the multiplications."""
    scaled = dtrmm(1, ruler, (x - mean).T, overwrite_b=True).T
    return np.vecdot(scaled, scaled)


def _scatter(x: Floats, share: Floats, mean: Floats) -> Floats:
    """The sum over genes of share (x - mean)(x - mean)'."""
    genes = share.nonzero()[0]
    weighted = x[genes]
    weighted -= mean
    weighted *= np.sqrt(share[genes, None])
    return weighted.T @ weighted
