"""Gather the Sums of consecutive blocks of replicates: point by point, or in coefficient space."""

from collections.abc import Iterable

import numpy as np

from biasvar.arrays import Array
from biasvar.decomposition.problem import Problem
from biasvar.decomposition.sums import GROUPS, Sums, coordinates

MOST_COORDINATES = 256  # beyond this, their products cost more than a usual run saves


def accumulator(problem: Problem) -> "AtPoints":
    if (basis := coordinates(problem)) is not None:
        # A small saving is not worth loading Numba for, unless the method needs it anyway.
        saving = 1 if problem.method.selects else 2
        if basis.shape[1] <= min(MOST_COORDINATES, problem.m / saving):
            return InCoordinates(problem, basis)
    return AtPoints(problem)


class AtPoints:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._basis = problem, coordinates(problem)
        width = len(problem.task.points) if self._basis is None else self._basis.shape[1]
        rows, stored = problem.rows, 0 if problem.noise_only else width
        self._sums = Sums(
            counts=np.zeros(GROUPS),
            noise=np.zeros((0 if problem.scenario.random else problem.n, GROUPS)),
            centre=np.zeros((rows, stored)),
            first=np.zeros((rows, stored, GROUPS)),
            second=np.zeros((rows, problem.m)),
            energy=np.zeros((rows, GROUPS)),
            cross=np.zeros((rows, GROUPS)),
            nonzero=np.zeros((rows, GROUPS)),
        )

    def add(self, replicates: range) -> Array:
        """Fit and add a block. Returns ‖d‖², shape (rows, replicates), for the caller to vet."""
        scenario, sums = self._problem.scenario, self._sums
        noise, weights = scenario.noise(replicates), None
        if scenario.has_df:
            weights = noise * (1 / scenario.design.sd[:, None])
            if self._basis is not None:
                weights = self._basis[-len(noise) :].T @ weights
        each = np.zeros((3, self._problem.rows, len(replicates)))
        self._add_fits(self._problem.fits(replicates, noise), replicates, weights, each)
        totals = (sums.energy, sums.cross, sums.nonzero, sums.noise, sums.counts[None])
        terms = (*each, noise[: len(sums.noise)], np.ones((1, len(replicates))))
        for total, columns in zip(totals, terms, strict=True):
            _add_by_group(total, columns, replicates)
        return each[0]

    def _add_fits(
        self, fits: Iterable[Array], replicates: range, weights: Array | None, each: Array
    ) -> None:
        problem, sums, (energy, cross, nonzero) = self._problem, self._sums, each
        for v, d in enumerate(fits):
            if problem.counts_nonzero:
                nonzero[v] = np.count_nonzero(d[:-1], axis=0)
            if self._basis is None and problem.basis is not None:
                d = _product(problem.basis, d)
            if not problem.noise_only:
                if not sums.counts.any():
                    sums.centre[v] = d[:, 0]
                d = d - sums.centre[v, :, None]
                _add_by_group(sums.first[v], d, replicates)
            if weights is not None:
                cross[v] = np.einsum("ir,ir->r", d[len(d) - len(weights) :], weights)
            d = d[: problem.m] if self._basis is None else _product(self._basis[: problem.m], d)
            sums.second[v] += np.einsum("ir,ir->i", d, d)
            energy[v] = np.einsum("ir,ir->r", d, d)

    def sums(self) -> Sums:
        return self._sums


class InCoordinates(AtPoints):
    """With the basis Φ = QR, ‖Φd‖ = ‖Rd‖, and Σ(Φd)² follows at the end from Σ(Rd)(Rd)ᵀ."""

    def __init__(self, problem: Problem, basis: Array) -> None:
        from biasvar.methods.kernels.moments import add_coordinates

        super().__init__(problem)
        self._add, self._Q, self._q = add_coordinates, basis[: problem.m], basis.shape[1]
        width = -(-self._q // 8) * 8
        self._Rt = np.zeros((0, 0))
        if not (
            problem.noise_only and problem.scenario.evaluation is None
        ):  # else Φ is orthonormal
            self._Q, R = np.linalg.qr(self._Q)
            self._Rt = np.ascontiguousarray(np.pad(R.T, (0, width - self._q)))
        self._centre = np.zeros((problem.rows, width))
        self._first = np.zeros((problem.rows, GROUPS, width))
        self._scatter = np.zeros((problem.rows, width, width))

    def _add_fits(
        self, fits: Iterable[Array], replicates: range, weights: Array | None, each: Array
    ) -> None:
        padded, v = np.zeros((len(replicates), self._centre.shape[1])), 0
        if weights is not None:
            padded[:, : self._q] = weights.T
        for stack in [fits] if isinstance(fits, np.ndarray) else (fit[None] for fit in fits):
            rows, own = stack.transpose(0, 2, 1), slice(v, v := v + len(stack))
            rows = rows if rows.strides[2] == 8 else rows.copy()
            if not (self._sums.counts.any() or self._problem.noise_only):
                self._centre[own, : self._q] = rows[:, 0]
            self._add(
                rows,
                replicates.start,
                self._centre[own],
                padded,
                self._Rt,
                self._first[own],
                self._scatter[own],
                each[:, own],
            )

    def sums(self) -> Sums:
        sums, q = self._sums, self._q
        if not self._problem.noise_only:
            sums.centre[:], sums.first[:] = (
                self._centre[:, :q],
                self._first[..., :q].transpose(0, 2, 1),
            )
        halves = np.triu(self._scatter[:, :q, :q]) * (2 - np.eye(q))
        for start in range(0, len(self._Q), 512):
            Q = self._Q[start : start + 512]
            for v, half in enumerate(halves):
                sums.second[v, start : start + 512] = np.vecdot(Q @ half, Q)
        return sums


def _product(basis: Array, d: Array) -> Array:
    """basis @ d, skipping coefficients that are 0 in every replicate if they are many."""
    if len(d) > MOST_COORDINATES and len(used := np.flatnonzero(d.any(axis=1))) < 0.8 * len(d):
        return basis[:, used] @ d[used]
    return basis @ d


def _add_by_group(total: Array, columns: Array, replicates: range) -> None:
    """A block starts at a multiple of its own size, so a short one never wraps round."""
    rounds, rest = divmod(len(replicates), GROUPS)
    if rounds:
        total += columns[:, : rounds * GROUPS].reshape(len(total), rounds, GROUPS).sum(axis=1)
    if rest:
        first = replicates.start % GROUPS
        total[:, first : first + rest] += columns[:, rounds * GROUPS :]
