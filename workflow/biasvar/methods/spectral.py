"""S = Φ·diag(gains)·Uᵀ: smoothers that shrink y along fixed directions, one gain for each."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.methods.base import Cost, Shape, Smoother, Task
from biasvar.methods.predictors import LinearModel, Standardized, column_means
from biasvar.methods.svd import SVD


class Spectral(Smoother):
    """U has orthonormal columns, and the basis Φ is U continued to the task's points."""

    U: Array
    gains: Array  # (values, directions)
    basis: Array

    def fit(self, y: Array, seeds: Indices | None = None) -> Iterable[Array]:
        return self.shrunk(y.T @ self.U)

    def shrunk(self, along: Array) -> Iterable[Array]:
        """The fits in the basis, from yᵀU."""
        if along.size * len(self.gains) < 2**17:  # all at once if they fit the cache
            return (self.gains[:, None] * along).transpose(0, 2, 1)
        return ((gains * along).T for gains in self.gains)

    def variance(self, noise: Array) -> Array:
        if (noise == noise[0]).all():
            return noise[0] * self.gains**2 @ (self.basis**2).T
        covariance = (self.U.T * noise) @ self.U
        shrunk = (self.basis * gains for gains in self.gains)
        return np.array([np.einsum("ij,ij->i", rows @ covariance, rows) for rows in shrunk])

    def diagonal(self) -> Array:
        return self.gains @ (self.U**2).T

    def trace(self) -> Array:
        return self.gains.sum(axis=1)


@dataclass(frozen=True, kw_only=True)
class Shrinkage(LinearModel):
    """A linear model that scales each principal direction of X by a gain."""

    @abstractmethod
    def gains(self, d: Array) -> Array:
        """Shape (values, directions), from the singular values in descending order."""

    def checked_gains(self, svd: SVD) -> Array:
        gains = self.gains(svd.d)
        svd.check(gains.max(axis=0))
        return gains

    def slopes(self, svd: SVD, y: Array) -> Array:
        """β for centred data, shape (values, replicates, p)."""
        shrunk = self.checked_gains(svd)[:, None] * svd.along(y)
        slopes = shrunk.reshape(len(shrunk) * y.shape[1], len(svd.d)) @ svd.slopes.T
        return slopes.reshape(len(shrunk), y.shape[1], -1)

    def slopes_once(self, svd: SVD, y: Array) -> Array | None:
        """(values, p) by a quicker way, if there is one for a design that has only this y (n,)."""
        return None

    def learner(self, task: Task) -> "ShrunkDirections":
        return ShrunkDirections(task, self.predictors(task.X), self)

    def cost(self, shape: Shape) -> Cost:
        n, p, m = shape
        rank, values = min(n, p), len(self.values)
        return Cost(
            setup=2e6 + (n + m) * p * rank + 10 * rank**3,
            replicate=2 * n * rank + values * (m + rank) * min(rank, 256) * min(1, 2 * rank / m),
            numbers=4 * (n + m) * p + values * min(rank, 256) ** 2,
        )


class ShrunkDirections(Spectral):
    def __init__(self, task: Task, predictors: Standardized, method: Shrinkage) -> None:
        self._task, self._predictors, self._method = task, predictors, method
        self._svd = SVD(predictors.Z, method.intercept)

    def _with_mean(self, directions: Array, value: float | None = None) -> Array:
        if not self._method.intercept:
            return directions
        mean = np.full(len(directions), value or len(self._task.X) ** -0.5)
        return np.column_stack([directions, mean])

    @cached_property
    def U(self) -> Array:  # type: ignore[override]
        U = self._svd.directions()
        if self._method.intercept:  # rounding tilts a weak direction towards the mean of y
            U = U - column_means(U)
        return self._with_mean(U)

    @cached_property
    def gains(self) -> Array:  # type: ignore[override]
        return self._with_mean(self._method.checked_gains(self._svd), 1)

    @cached_property
    def basis(self) -> Array:  # type: ignore[override]
        if not len(self._task.new):
            return self.U
        new = self._with_mean(self._predictors.apply(self._task.new) @ self._svd.slopes)
        return np.vstack([new, self.U]) if self._task.fitted else new

    def coefficients(self, y: Array) -> Array:
        (y, mean), method = self._method.response(y), self._method
        alone = y.shape[1] == 1 and not self._task.shared
        once = method.slopes_once(self._svd, y[:, 0]) if alone else None
        slopes = method.slopes(self._svd, y) if once is None else once[:, None]
        out = np.zeros((*slopes.shape[:2], slopes.shape[2] + 1))
        out[..., :-1] = slopes
        return method.unstandardized(out, self._predictors, mean)
