"""Linear models that select columns. All replicates of a design share its Gram matrix."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.methods.base import Cost, Learner, Shape, Task
from biasvar.methods.predictors import LinearModel, with_ones
from biasvar.methods.svd import SVD


class Gram:
    """G = ZᵀZ. For a wide Z the kernels fill in the rows that they need, and mark them known."""

    def __init__(self, Z: Array) -> None:
        n, p = Z.shape
        self.Z, self.svd = Z, SVD(Z)
        # The kernels take eight columns at a time. At least one is spare, for the intercept.
        self.width = p // 8 * 8 + 8
        self._X = np.empty((n, self.width))
        self._X[:, :p], self._X[:, p:] = Z, 0
        whole = p <= 2 * n
        self._G = self._X.T @ self._X if whole else np.empty((self.width, self.width))
        self._known = np.full(self.width, whole)
        squares = self._G.diagonal() if whole else np.einsum("ij,ij->j", self._X, self._X)
        self._norms = np.sqrt(squares)

    def problem(self, y: Array) -> tuple[Array, Array, Array, Array, Array, Array]:
        """What every kernel starts from: G, its known rows, X, Xᵀy, and the norms of X and y."""
        y_norms = np.sqrt(np.einsum("ij,ij->j", y, y))
        return self._G, self._known, self._X, y.T @ self._X, self._norms, y_norms


@dataclass(frozen=True, kw_only=True)
class Selection(LinearModel):
    selects: ClassVar[bool] = True

    @property
    def linear(self) -> bool:
        return False

    @abstractmethod
    def solve(self, gram: Gram, y: Array, out: Array) -> None:
        """Write β, padded with zeros, into out[value, replicate]; y is centred."""

    def learner(self, task: Task) -> Learner:
        return Selector(task, self)

    def cost(self, shape: Shape) -> Cost:
        n, p, m = shape
        rank, values = min(n, p), len(self.values)
        path = 2 * p * rank**2 + 20 * p * (rank + values)
        return Cost(
            1e6 + n * p * rank, path + values * p * min(m, 2 * p), 4 * (n + m) * p + 4 * p * rank
        )


class Selector(Learner):
    def __init__(self, task: Task, method: Selection) -> None:
        self._task, self._method = task, method
        self._predictors = method.predictors(task.X)
        self._gram = Gram(self._predictors.Z)

    @cached_property
    def basis(self) -> Array:  # type: ignore[override]
        return with_ones(self._task.points)

    def fit(self, y: Array, seeds: Indices | None = None) -> Array:
        return self.coefficients(y)

    def coefficients(self, y: Array) -> Array:
        method, (_, centre, scale) = self._method, self._predictors
        p = len(centre)
        out = np.empty((len(method.values), y.shape[1], self._gram.width))
        mean = np.ones(len(y)) @ y / len(y) if method.intercept else 0.0
        method.solve(self._gram, y - mean if method.intercept else y, out)
        if method.standardize:
            out[..., :p] /= scale
        if method.intercept:
            out[..., p] = mean - out[..., :p] @ centre
        return out[..., : p + 1].transpose(0, 2, 1)
