"""Linear models that select columns. All replicates of a design share its Gram matrix."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.methods.base import Cost, Learner, Shape, Task
from biasvar.methods.predictors import LinearModel, with_ones
from biasvar.methods.spectral import thin_svd


class Gram:
    """G = ZᵀZ. For a wide Z the kernels fill in the rows that they need, and mark them known."""

    def __init__(self, Z: Array) -> None:
        n, p = Z.shape
        self.Z = Z
        whole = p <= 2 * n
        self.shared = (Z.T @ Z if whole else np.empty((p, p)), np.full(p, whole), Z.T.copy())
        self.squares = np.einsum("ij,ij->j", Z, Z)

    @cached_property
    def pseudoinverse(self) -> Array:
        U, d, V = thin_svd(self.Z)
        return (V / d) @ U.T

    def scales(self, y: Array) -> Array:
        """‖y‖·‖zⱼ‖, the size against which a correlation is told from rounding error."""
        return np.sqrt(np.einsum("ij,ij->j", y, y))[:, None] * np.sqrt(self.squares)


@dataclass(frozen=True, kw_only=True)
class Selection(LinearModel):
    selects: ClassVar[bool] = True

    @property
    def linear(self) -> bool:
        return False

    @abstractmethod
    def solve(self, gram: Gram, y: Array, out: Array) -> None:
        """Write β into out[value, replicate, :p], for centred y and standardised predictors."""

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
        out = np.empty((len(method.values), y.shape[1], len(centre) + 1))
        mean = y.mean(axis=0) if method.intercept else 0.0
        method.solve(self._gram, y - mean, out)
        if method.standardize:
            out[..., :-1] /= scale
        out[..., -1] = mean - out[..., :-1] @ centre if method.intercept else 0.0
        return out.transpose(0, 2, 1)
