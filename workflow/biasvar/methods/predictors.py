"""Centring and scaling of predictors."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.base import Method


class Standardized(NamedTuple):
    """Z = (X − centre)/scale."""

    Z: Array
    centre: Array
    scale: Array

    def apply(self, points: Array) -> Array:
        return (points - self.centre) / self.scale


def standardized(X: Array, centre: bool, scale: bool) -> Standardized:
    """Centre the columns, scale them to a root mean square of 1 (divisor n), or both."""
    n, p = X.shape
    Z, means, scales = X, np.zeros(p), np.ones(p)
    if centre:
        # Taking a row off first makes a constant column exactly 0, and loses nothing to an offset.
        Z = X - X[0]
        means = np.ones(n) @ Z / n
        Z -= means
        means += X[0]
    if scale:
        scales = np.sqrt(np.einsum("ij,ij->j", Z, Z) / n)
        scales[scales == 0] = 1
        Z = Z / scales
    return Standardized(Z, means, scales)


def with_ones(points: Array) -> Array:
    """The basis in which a linear model's coordinates are β and then the intercept."""
    return np.column_stack([points, np.ones(len(points))])


@dataclass(frozen=True, kw_only=True)
class LinearModel(Method):
    """Fits Xβ + intercept, the intercept never penalised."""

    has_coefficients: ClassVar[bool] = True

    intercept: bool = True
    standardize: bool = False

    def predictors(self, X: Array) -> Standardized:
        return standardized(X, self.intercept, self.standardize)
