"""Linear models that select columns. All replicates of a design share its Gram matrix."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.batch import replicate_major
from biasvar.methods.active_set import ActiveSet
from biasvar.methods.base import Cost, KnowsResiduals, Learner, Shape, Task
from biasvar.methods.conditioning import column_norms, rounding
from biasvar.methods.predictors import LinearModel, with_ones
from biasvar.methods.svd import SVD


@cache
def _probe(n: int) -> Array:
    """A response that no column is orthogonal to by design: it shows what rounding has hidden."""
    return np.random.default_rng(0).standard_normal((n, 1))


class Gram:
    """G = ZᵀZ. For a wide Z the kernels fill in the rows that they need, and mark them known."""

    def __init__(self, Z: Array, centred: bool) -> None:
        n, p = Z.shape
        self.Z, self._centred = Z, centred
        # The kernels take eight columns at a time. At least one is spare, for the intercept.
        self.width = p // 8 * 8 + 8
        self._X = np.zeros((n, self.width))
        self._X[:, :p] = Z
        self.is_wide = p > 2 * n
        whole = not self.is_wide
        self._G = self._X.T @ self._X if whole else np.empty((self.width, self.width))
        self._known = np.empty(self.width, bool)
        self._known[:] = whole
        squares = self._G.diagonal() if whole else np.einsum("ij,ij->j", self._X, self._X)
        self.norms, self.probe = np.sqrt(squares), _probe(n)

    def problem(self, y: Array) -> tuple[Array, Array, Array, Array, Array, Array]:
        """What every kernel starts from: G, its known rows, X, Xᵀy, and the norms of X and y."""
        return self._G, self._known, self._X, y.T @ self._X, self.norms, column_norms(y)

    @cached_property
    def both_ways(self) -> tuple[Array, Array]:
        """X and Xᵀ, each with padded rows."""
        return self._X, np.pad(self._X, ((0, -len(self._X) % 8), (0, 0))).T.copy()

    def residual_squares(self, y: Array, scale: Array, fits: Array) -> Array:
        from biasvar.compiled.residuals import residual_squares

        fits, rss = replicate_major(fits), np.empty((len(fits), y.shape[1]))
        residual_squares(self._G, self._known, self._X, self.norms, y, scale, fits, rss)
        return rss

    @cached_property
    def compressed(self) -> tuple[Array, Array]:
        """Z = QR. Fitting Qᵀy on R is the same problem in at most p rows, and squares nothing."""
        Q, R = np.linalg.qr(self.Z)
        return Q, np.ascontiguousarray(R)

    @cached_property
    def svd(self) -> SVD:
        return SVD(self.Z, self._centred)

    @cached_property
    def active_set(self) -> ActiveSet:
        return ActiveSet(self.compressed[1], rounding(self.Z))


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


class Selector(KnowsResiduals):
    def __init__(self, task: Task, method: Selection) -> None:
        self._task, self._method = task, method
        self._predictors = method.predictors(task.X)
        self._gram = Gram(self._predictors.Z, method.intercept)

    @cached_property
    def basis(self) -> Array:  # type: ignore[override]
        return with_ones(self._task.points)

    def fit(self, y: Array, seeds: Indices | None = None) -> Array:
        return self.coefficients(y)

    def predict(self, y: Array, seeds: Indices | None = None) -> Iterable[Array]:
        # In centred predictors, as Xβ + intercept cancels far from 0.
        out, mean = self._solve(y)
        p = self._centred.shape[1] - 1
        out[..., p] = mean
        if y.shape[1] == 1:  # one product serves all values
            return (out[:, 0, : p + 1] @ self._centred.T)[..., None]
        return (self._centred @ fit[:, : p + 1].T for fit in out)

    @cached_property
    def _centred(self) -> Array:
        return with_ones(self._predictors.apply(self._task.points))

    def _solve(self, y: Array) -> tuple[Array, Array | float]:
        """The coefficients of Z, and the mean of y."""
        out = np.empty((len(self._method.values), y.shape[1], self._gram.width))
        y, mean = self._method.response(y)
        self._method.solve(self._gram, y, out)
        return out, mean

    def residual_squares(self, y: Array, coefficients: Array) -> Array:
        """‖y − f̂‖² of its own fits to y, (values, replicates)."""
        y, _ = self._method.response(y)
        return self._gram.residual_squares(y, self._predictors.scale, coefficients)

    def coefficients(self, y: Array) -> Array:
        out, mean = self._solve(y)
        return self._method.unstandardized(out, self._predictors, mean)
