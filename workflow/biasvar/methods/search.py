"""The nearest rows to a point: a quick search proposes them, and exact differences rank them."""

from functools import cached_property

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.methods.conditioning import EPS, column_norms
from biasvar.methods.predictors import Standardized, with_ones

TIE = 1e-9


class Search:
    def __init__(self, X: Array, scaling: Standardized, k: int) -> None:
        self._X, self._scaling, self._Z = X, scaling, scaling.apply(X)
        # With many predictors, or few rows for each of k neighbours, a product beats the tree.
        n, p = X.shape
        self.tree = None
        if p <= 8 and n > k * 2 ** min(p, 5):
            from scipy.spatial import KDTree

            self.tree = KDTree(self._Z)

    def nearest(self, points: Array, count: int) -> tuple[Indices, Array, Array]:
        """`count` rows for each point, their ascending distances, and a bound below all others'.

        The search errs by a share of the distance from the centre, which may dwarf a neighbour's.
        """
        Z, scaled = self._Z, self._scaling.apply(points)
        radius = column_norms(scaled.T) + np.linalg.norm(self._scaling.mean / self._scaling.scale)
        if self.tree is None:
            near, distances = self._ranked(points, self._proposed(scaled, count))
            last = distances[:, -1]
            error = (Z.shape[1] + 8) * EPS * (2 * radius + last) ** 2
            return near, distances, np.sqrt(np.maximum(last**2 - error, 0))
        distances, near = self.tree.query(scaled, range(1, count + 1))
        error = 8 * EPS * (radius + distances[:, -1])
        beyond = distances[:, -1] - error
        gaps = (1 + TIE) * distances[:, :-1]
        gaps -= distances[:, 1:]
        if np.abs(gaps, out=gaps).min(initial=np.inf) <= error.max(initial=0):
            close = (gaps <= error[:, None]).any(axis=1)
            near[close], distances[close] = self._ranked(points[close], near[close])
        return near, distances, beyond

    @cached_property
    def _terms(self) -> Array:
        """−2z above ‖z‖², a column for each row z."""
        return np.vstack([-2 * self._Z.T, np.einsum("ij,ij->i", self._Z, self._Z)])

    def _proposed(self, scaled: Array, count: int) -> Indices:
        """By ‖z‖² − 2xᵀz, in one product, for as many points at a time as fit the cache."""
        near, step = np.empty((len(scaled), count), np.intp), max(2**15 // len(self._Z), 32)
        for start in range(0, len(scaled), step):
            rough = with_ones(scaled[start : start + step]) @ self._terms
            near[start : start + step] = np.argpartition(rough, count - 1, axis=1)[:, :count]
        return near

    def _ranked(self, points: Array, near: Indices) -> tuple[Indices, Array]:
        squares, weights = np.empty(near.shape), self._scaling.scale**-2.0
        for j, column in enumerate(near.T):
            offsets = self._X[column] - points
            squares[:, j] = np.square(offsets, out=offsets) @ weights
        order = np.argsort(squares, axis=1)
        return np.take_along_axis(near, order, 1), np.sqrt(np.take_along_axis(squares, order, 1))
