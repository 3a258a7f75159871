from dataclasses import dataclass

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.base import Cost, Counts, Method, Shape, Task, one_predictor
from biasvar.methods.spectral import Spectral


@dataclass(frozen=True, kw_only=True)
class Polynomial(Method):
    """Minimises Σ (yᵢ − g(xᵢ))² over the polynomials g of a given degree."""

    parameters = ("degree",)

    values: Counts
    intercept: bool = True
    standardize: bool = False  # accepted, as the fit does not depend on the units of x

    def _knots(self, x: Array) -> Array:
        return np.unique(x if self.intercept else x[x != 0])

    def check(self, X: Array) -> None:
        distinct = len(self._knots(one_predictor(X)))
        self.at_most(distinct - self.intercept, f"x takes {distinct} different values")

    def cost(self, shape: Shape) -> Cost:
        size, terms = shape.n + shape.m, self.values[-1] + 1
        setup = 1e6 + terms * (3e5 + 4 * size * terms)
        return Cost(setup, 2 * size * terms + len(self.values) * terms**2, 4 * size * terms)

    def learner(self, task: Task) -> "OrthogonalPolynomials":
        return OrthogonalPolynomials(task, np.array(self.values) + self.intercept, self.intercept)


class OrthogonalPolynomials(Spectral):
    """Arnoldi's process: multiply the last polynomial by x and orthogonalise it, twice.

    Powers of x are never formed, so the basis stays right up to degree n − 1.
    """

    def __init__(self, task: Task, terms: np.ndarray, intercept: bool) -> None:
        n = len(task.X)
        # Equal x share a row, or rounding would part them at a high degree.
        x, row = np.unique(np.concatenate([task.X[:, 0], task.new[:, 0]]), return_inverse=True)
        weights = np.bincount(row[:n], minlength=len(x))
        centred = x - task.X.mean()
        Q = np.empty((terms[-1], len(x)))
        q = np.ones(len(x)) if intercept else x
        for k in range(len(Q)):
            for _ in range(2):
                q = q - (Q[:k] @ (weights * q)) @ Q[:k]
            Q[k] = q / np.sqrt(weights @ q**2)
            q = centred * Q[k]
        self.U = Q.T[row[:n]]
        self.basis = Q.T[np.roll(row, -n) if task.fitted else row[n:]]
        self.gains = (np.arange(len(Q)) < terms[:, None]).astype(float)
