from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt

from biasvar.arrays import Array, Indices
from biasvar.methods.base import Cost, Method, Shape, Smoother, Task
from biasvar.methods.conditioning import check_magnitudes
from biasvar.methods.local_linear import tilted
from biasvar.methods.predictors import standardized, with_ones

FLOOR = -600.0
REMOTE = 1e5  # in squared bandwidths; beyond it, differences of squared distances lose digits
KEPT = 2**24  # weights kept between blocks of replicates; more are worked out again


@dataclass(frozen=True, kw_only=True)
class KernelRegression(Method):
    """f̂(x) = a, where a and b minimise Σ wⱼ·(yⱼ − a − bᵀ(xⱼ − x))², wⱼ = exp(−‖xⱼ − x‖²/2h²).

    `degree: 0` holds b at 0 (Nadaraya-Watson), and `degree: 1` is local linear regression.
    """

    parameters = ("bandwidth",)

    values: tuple[Annotated[float, Gt(0)], ...]
    degree: Literal[0, 1] = 0
    standardize: bool = False

    def check(self, X: Array) -> None:
        check_magnitudes(X)

    def cost(self, shape: Shape) -> Cost:
        weights = len(self.values) * shape.n * shape.m
        setup = weights * (50 + self.degree * 10 * shape.p**2)
        return Cost(setup, weights + setup / 64 * (weights > KEPT), 2 * KEPT)

    def learner(self, task: Task) -> "LocalWeights":
        return LocalWeights(task, self)


class LocalWeights(Smoother):
    """S is worked out a few rows at a time, so a large one is never held whole."""

    def __init__(self, task: Task, method: KernelRegression) -> None:
        self._method, self._new, self._shared = method, len(task.new), task.shared
        self._Z, self._points = task.X, task.points  # as they stand, their differences are exact
        self._size = np.abs(task.X[0])
        if method.standardize:
            scaling = standardized(task.X, True, True)
            self._Z, self._points = scaling.Z, scaling.apply(task.points)
            self._size /= scaling.scale
        self._used = False
        self._kept: list[tuple[int, slice, Array]] = []

    def _rows(self) -> Iterable[tuple[int, slice, Array]]:
        first, self._used = not self._used, True  # a random design is used only once
        if first or len(self._method.values) * len(self._Z) * len(self._points) > KEPT:
            return self._work_out()
        self._kept = self._kept or list(self._work_out())
        return self._kept

    def _work_out(self) -> Iterator[tuple[int, slice, Array]]:
        """Each row of S is a row of these weights over its sum."""
        Z, step = self._Z, max(1, 2**16 // self._Z.size)
        for start in range(0, len(self._points), step):
            rows = slice(start, start + step)
            offsets = Z.T - self._points[rows, :, None]
            squares = np.einsum("ikj,ikj->ij", offsets, offsets)
            # Measured from the nearest point, no row of weights underflows or cancels.
            nearest = squares.argmin(axis=1)
            least = squares[np.arange(len(nearest)), nearest, None]
            squares -= least
            if least.max() > REMOTE * self._method.values[0] ** 2:
                nearest = _excess(Z, self._points[rows], nearest).argmin(axis=1)
                squares = np.maximum(_excess(Z, self._points[rows], nearest), 0)
            farthest, nearest = squares.max(), Z[nearest]
            offsets = Z - nearest[:, None] if self._method.degree else offsets
            for v, bandwidth in enumerate(self._method.values):
                weights = self._faded(squares, -0.5 / bandwidth**2, farthest)
                if self._method.degree:
                    weights /= weights.sum(axis=1, keepdims=True)
                    weights = tilted(weights, offsets, self._points[rows] - nearest, self._size)
                yield v, rows, weights

    def _faded(self, squares: Array, rate: float, farthest: float) -> Array:
        """exp(rate·squares). Far points weigh 0, which keeps exp off its slow path of underflow."""
        if not self._shared:  # one design of many, so compiling pays
            from biasvar.compiled.fading import fade

            fade(squares.ravel(), rate, FLOOR, flat := np.empty(squares.size))
            return flat.reshape(squares.shape)
        weights = squares * rate
        if farthest * rate >= FLOOR:
            return np.exp(weights, out=weights)
        np.exp(np.maximum(weights, FLOOR, out=weights), out=weights)
        weights -= np.exp(FLOOR)
        return weights

    def fit(self, y: Array, seeds: Indices | None = None) -> Array:
        fits = np.empty((len(self._method.values), len(self._points), y.shape[1]))
        columns = with_ones(y)
        apart = columns.T[:2, :, None].copy()
        for v, rows, weights in self._rows():
            # With two columns, a product for each takes half as long as one for both.
            sums = weights @ columns if y.shape[1] > 1 else (weights @ apart)[..., 0].T
            np.divide(sums[:, :-1], sums[:, -1:], out=fits[v, rows])
        return fits

    def variance(self, noise: Array) -> Array:
        variances = np.empty((len(self._method.values), len(self._points)))
        for v, rows, weights in self._rows():
            variances[v, rows] = weights**2 @ noise / weights.sum(axis=1) ** 2
        return variances

    def diagonal(self) -> Array:
        diagonal = np.empty((len(self._method.values), len(self._Z)))
        for v, rows, weights in self._rows():
            own = np.arange(max(rows.start, self._new), rows.start + len(weights))
            weights = weights[len(weights) - len(own) :]
            own -= self._new
            diagonal[v, own] = weights[np.arange(len(own)), own] / weights.sum(axis=1)
        return diagonal


def _excess(Z: Array, points: Array, rows: Indices) -> Array:
    """‖zⱼ − x‖² − ‖z − x‖² = (zⱼ − z)ᵀ(zⱼ − z + 2(z − x)), for each point x and its row z."""
    steps = Z - Z[rows, None]
    return np.einsum("ijk,ijk->ij", steps, steps + 2 * (Z[rows] - points)[:, None])
