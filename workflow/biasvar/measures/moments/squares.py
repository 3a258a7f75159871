"""Two ways to sum d = fit − centre and its square: point by point, or in coordinates."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from biasvar.arrays import Array
from biasvar.batch import replicate_major
from biasvar.measures.base import Sums
from biasvar.measures.jackknife import GROUPS, add_by_group
from biasvar.measures.moments.frames import Basis, Frame
from biasvar.methods.fits import stacks

Weights = tuple[slice, Array] | None  # ε/σ as `Frame.meeting` gives it


class Squares(ABC):
    def __init__(self, frame: Frame, points: int) -> None:
        self.frame, self._points = frame, points

    @abstractmethod
    def empty(self, rows: int) -> Sums: ...

    @abstractmethod
    def empty_first(self, rows: int) -> Sums:
        """`centre` and `first`. Without them, d is the fit as it comes."""

    @abstractmethod
    def add(self, sums: Sums, fits: Iterable[Array], replicates: range, weights: Weights) -> Array:
        """Add a block of fits in coordinates. Returns ‖d‖² and dᵀweights, (2, rows, replicates)."""

    def close(self, sums: Sums) -> Sums:
        return sums

    def shift(self, sums: Sums, rows: slice, shift: Array, total: Array) -> None:
        """Σ(d + δ)² = Σd² + δ·(2Σd + Rδ)."""
        delta, total = (self.frame.at_test(d[..., 0].T).T for d in (shift, total))
        sums["second"][rows] += delta * (2 * total + sums["counts"].sum() * delta)

    def at_points(self, sums: Sums, row: int) -> Array:
        """Σd² at each test point."""
        return sums["second"][row]


class PointByPoint(Squares):
    """`second` (rows, points) is Σd²."""

    def empty(self, rows: int) -> Sums:
        return {"second": np.zeros((rows, self._points))}

    def empty_first(self, rows: int) -> Sums:
        shape = rows, self.frame.width
        return {"centre": np.zeros((*shape, 1)), "first": np.zeros((*shape, GROUPS))}

    def add(self, sums: Sums, fits: Iterable[Array], replicates: range, weights: Weights) -> Array:
        each = np.zeros((2, len(sums["second"]), len(replicates)))
        for v, d in enumerate(fits):
            if "centre" in sums:
                if not sums["counts"].any():
                    sums["centre"][v] = d[:, :1]
                d = d - sums["centre"][v]
                add_by_group(sums["first"][v], d, replicates)
            at_test = self.frame.block_at_test(d)
            sums["second"][v] += np.einsum("ir,ir->i", at_test, at_test)
            each[0, v] = self.frame.energy(d, at_test)
            if weights:
                each[1, v] = np.einsum("ir,ir->r", d[weights[0]], weights[1])
        return each


class InCoordinates(Squares):
    """With Φ = QR, Σ(Φd)² = diag(Q·scatter·Qᵀ), where `scatter` (rows, q, q) is Σ(Rd)(Rd)ᵀ.

    Only its upper half is filled, and it is kept where it is smaller than Σd² at the points.
    """

    frame: Basis

    @property
    def _padded(self) -> int:
        return -(-self.frame.width // 8) * 8  # the compiled loop takes eight numbers at a time

    @cached_property
    def _Rt(self) -> Array:
        if (R := self.frame.factors[1]) is None:
            return np.zeros((0, 0))
        return np.ascontiguousarray(np.pad(R.T, (0, self._padded - len(R))))

    def empty(self, rows: int) -> Sums:
        return {
            "padded_centre": np.zeros((rows, self._padded)),
            "padded_first": np.zeros((rows, GROUPS, self._padded)),
            "scatter": np.zeros((rows, self._padded, self._padded)),
        }

    def empty_first(self, rows: int) -> Sums:
        return {"centre": np.zeros((rows, self.frame.width, 1))}

    def add(self, sums: Sums, fits: Iterable[Array], replicates: range, weights: Weights) -> Array:
        """Returns a third array too: how many coordinates before the last are not 0."""
        from biasvar.compiled.moments import add_coordinates

        centre, first, scatter = sums["padded_centre"], sums["padded_first"], sums["scatter"]
        each, q = np.zeros((3, len(centre), len(replicates))), self.frame.width
        padded = np.zeros((len(replicates), self._padded))
        if weights:
            padded[:, :q] = weights[1].T
        for rows, stack in stacks(fits, len(centre)):
            if "centre" in sums and not sums["counts"].any():
                centre[rows, :q] = stack[..., 0]
            add_coordinates(
                replicate_major(stack),
                replicates.start,
                centre[rows],
                padded,
                self._Rt,
                first[rows],
                scatter[rows],
                each[:, rows],
            )
        return each

    def close(self, sums: Sums) -> Sums:
        q, centre, first = self.frame.width, sums.pop("padded_centre"), sums.pop("padded_first")
        if "centre" in sums:
            sums |= {"centre": centre[:, :q, None].copy(), "first": first[..., :q].mT.copy()}
        sums["scatter"] = np.triu(sums["scatter"][:, :q, :q])
        if q * (q + 1) / 2 > self._points:
            sums["second"] = np.array([self.at_points(sums, v) for v in range(len(centre))])
            del sums["scatter"]
        return sums

    def shift(self, sums: Sums, rows: slice, shift: Array, total: Array) -> None:
        if "scatter" not in sums:
            return super().shift(sums, rows, shift, total)
        delta, total = self.frame.whiten(shift), self.frame.whiten(total)
        half = delta @ (total + sums["counts"].sum() / 2 * delta).mT
        sums["scatter"][rows] += np.triu(half + half.mT)

    def at_points(self, sums: Sums, row: int) -> Array:
        if "scatter" not in sums:
            return super().at_points(sums, row)
        half = sums["scatter"][row] * (2 - np.eye(self.frame.width))
        whole = self.frame.factors[0]
        blocks = (whole[i : i + 1024] for i in range(0, self._points, 1024))  # for the cache
        return np.concatenate([np.vecdot(Q @ half, Q) for Q in blocks])
