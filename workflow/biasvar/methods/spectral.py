"""S = Φ·diag(gains)·Uᵀ: smoothers that shrink y along fixed directions, one gain for each."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.methods.base import Cost, Shape, Smoother, Task
from biasvar.methods.predictors import LinearModel, Standardized


class Spectral(Smoother):
    """U has orthonormal columns, and the basis Φ is U continued to the task's points."""

    U: Array
    gains: Array  # (values, directions)
    basis: Array

    def fit(self, y: Array, seeds: Indices | None = None) -> Iterable[Array]:
        along = y.T @ self.U
        if along.size * len(self.gains) < 2**17:  # all at once if they fit the cache
            return (self.gains[:, None] * along).transpose(0, 2, 1)
        return ((gains * along).T for gains in self.gains)

    def variance(self, noise: Array) -> Array:
        if (noise == noise[0]).all():
            return noise[0] * self.gains**2 @ (self.basis**2).T
        covariance = (self.U.T * noise) @ self.U
        shrunk = (self.basis * gains for gains in self.gains)
        return np.array([np.einsum("ij,ij->i", rows @ covariance, rows) for rows in shrunk])

    def trace(self) -> Array:
        return self.gains.sum(axis=1)


def thin_svd(Z: Array) -> tuple[Array, Array, Array]:
    """Z = U·diag(d)·Vᵀ, without the directions that are rounding error."""
    tall = Z.shape[0] >= Z.shape[1]
    T = Z if tall else Z.T
    squares, short = np.linalg.eigh(T.T @ T)
    # The Gram matrix is several times quicker, and loses log₁₀ cond(Z)² digits: at most four.
    if squares[0] > 1e-4 * squares[-1] > 1e-290:
        d, short = np.sqrt(squares[::-1]), short[:, ::-1].copy()
        long = T @ (short / d)
        return (long, d, short) if tall else (short, d, long)
    U, d, Vt = np.linalg.svd(Z, full_matrices=False)
    rank = np.count_nonzero(d > np.finfo(float).eps * max(Z.shape) * d[0])
    return U[:, :rank], d[:rank], Vt[:rank].T


@dataclass(frozen=True, kw_only=True)
class Shrinkage(LinearModel):
    """A linear model that scales each principal direction of X by a gain."""

    @abstractmethod
    def gains(self, d: Array) -> Array:
        """Shape (values, directions), from the singular values in descending order."""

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
        U, d, V = thin_svd(predictors.Z)
        self._task, self._centre, self._intercept = task, predictors.centre, method.intercept
        self._slopes = V / d / predictors.scale[:, None]  # of the fit to each column of U
        self.U, self.gains = self._with_mean(U), method.gains(d)
        if method.intercept:
            self.gains = np.column_stack([self.gains, np.ones(len(self.gains))])

    def _with_mean(self, directions: Array) -> Array:
        if not self._intercept:
            return directions
        return np.column_stack([directions, np.full(len(directions), len(self._task.X) ** -0.5)])

    @cached_property
    def basis(self) -> Array:  # type: ignore[override]
        if not len(self._task.new):
            return self.U
        new = self._with_mean((self._task.new - self._centre) @ self._slopes)
        return np.vstack([new, self.U]) if self._task.fitted else new

    def coefficients(self, y: Array) -> Array:
        (p, rank), mean = self._slopes.shape, y.mean(axis=0) * self._intercept
        shrunk = self.gains[:, None, :rank] * ((y - mean).T @ self.U[:, :rank])
        slopes = (shrunk.reshape(len(shrunk) * len(mean), rank) @ self._slopes.T).reshape(
            len(shrunk), -1, p
        )
        intercept = mean - slopes @ self._centre
        return np.concatenate([slopes, intercept[..., None]], axis=2).transpose(0, 2, 1)
