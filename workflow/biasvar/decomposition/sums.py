"""Mergeable sums over replicates. Replicate r belongs to group r mod 64, for every method."""

from dataclasses import dataclass, fields

import numpy as np

from biasvar.arrays import Array
from biasvar.decomposition.problem import Problem

GROUPS = 64
SCATTER = 256  # the most coordinates for which their products are summed, not the fits' squares


@dataclass
class Sums:
    """Sums of d = fit − centre. The centre is the first replicate's fit, so nothing cancels.

    `centre` and `first` are coefficients where those are fewer than the points. They are empty
    for a linear smoother, whose d is S·σε, so that Σd follows from `noise`.
    """

    counts: Array  # (groups,) replicates
    noise: Array  # (n, groups) Σ ε; no rows without a fixed design
    centre: Array  # (rows, coordinates)
    first: Array  # (rows, coordinates, groups) Σ d
    second: Array  # (rows, m) Σ d² at each evaluation point
    energy: Array  # (rows, groups) Σ ‖d‖² over the evaluation points
    cross: Array  # (rows, groups) Σ dᵀ(ε/σ) over the training points
    nonzero: Array  # (rows, groups) Σ the number of non-zero coefficients

    def arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def at_points(problem: Problem, coordinates: Array) -> Array:
    """A row of `centre` or `first` as fitted values."""
    return problem.basis @ coordinates if _keeps_coordinates(problem) else coordinates  # type: ignore[operator]


def _keeps_coordinates(problem: Problem) -> bool:
    return problem.basis is not None and problem.basis.shape[1] < problem.basis.shape[0]


def merge(problem: Problem, total: Sums, part: Sums) -> Sums:
    """Add `part` to `total` in place, moving its sums to the centre of `total`."""
    m, n = problem.m, problem.n
    for v, shift in enumerate(() if problem.noise_only else part.centre - total.centre):
        delta, first = at_points(problem, shift), at_points(problem, part.first[v])[:m]
        total.second[v] += delta[:m] * (2 * first.sum(axis=1) + part.counts.sum() * delta[:m])
        total.energy[v] += 2 * delta[:m] @ first + part.counts * (delta[:m] @ delta[:m])
        total.first[v] += shift[:, None] * part.counts
        if problem.scenario.has_df:
            total.cross[v] += (delta[-n:] / problem.scenario.design.sd) @ part.noise
    for name, array in total.arrays().items():
        if name != "centre":
            array += getattr(part, name)
    return total


class Accumulator:
    """Gathers the Sums of consecutive blocks of replicates."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._basis = problem, problem.basis
        rows, m = problem.rows, problem.m
        self._kept = _keeps_coordinates(problem)
        width = (
            self._basis.shape[1]
            if self._basis is not None and self._kept
            else len(problem.task.points)
        )
        stored = 0 if problem.noise_only else width
        self._sums = Sums(
            counts=np.zeros(GROUPS),
            noise=np.zeros((0 if problem.scenario.random else problem.n, GROUPS)),
            centre=np.zeros((rows, stored)),
            first=np.zeros((rows, stored, GROUPS)),
            second=np.zeros((rows, m)),
            energy=np.zeros((rows, GROUPS)),
            cross=np.zeros((rows, GROUPS)),
            nonzero=np.zeros((rows, GROUPS)),
        )
        # With Φ = QR, ‖Φd‖ = ‖Rd‖, and Σ(Φd)² follows at the end from Σ(Rd)(Rd)ᵀ.
        self._scatter = self._R = None
        if self._basis is not None and self._kept and width <= min(SCATTER, m):
            self._Q = self._basis[:m]
            if not (problem.noise_only and problem.scenario.evaluation is None):
                self._Q, self._R = np.linalg.qr(self._Q)
            self._scatter = np.zeros((rows, width, width))

    def add(self, replicates: range) -> Array:
        """Fit and add a block. Returns ‖d‖², shape (rows, replicates), for the caller to vet."""
        problem, sums, basis = self._problem, self._sums, self._basis
        noise = problem.scenario.noise(replicates)
        weights = None
        if problem.scenario.has_df:
            weights = noise / problem.scenario.design.sd[:, None]
            if basis is not None and self._kept:
                weights = basis[-problem.n :].T @ weights
        energy, cross, nonzero = np.zeros((3, problem.rows, len(replicates)))
        for v, d in enumerate(problem.fits(replicates, noise)):
            if problem.method.selects and problem.in_coefficients:
                nonzero[v] = np.count_nonzero(d[:-1], axis=0)
            if basis is not None and not self._kept:
                d = basis @ d
            if not problem.noise_only:
                if not sums.counts.any():
                    sums.centre[v] = d[:, 0]
                d = d - sums.centre[v, :, None]
                _add_by_group(sums.first[v], d, replicates)
            if weights is not None:
                cross[v] = np.einsum("ir,ir->r", d[len(d) - len(weights) :], weights)
            if self._scatter is not None:
                d = d if self._R is None else self._R @ d
                self._scatter[v] += d @ d.T
            else:
                d = basis[: problem.m] @ d if basis is not None and self._kept else d[: problem.m]
                sums.second[v] += np.einsum("ir,ir->i", d, d)
            energy[v] = np.einsum("ir,ir->r", d, d)
        _add_by_group(sums.noise, noise[: len(sums.noise)], replicates)
        _add_by_group(sums.energy, energy, replicates)
        _add_by_group(sums.cross, cross, replicates)
        _add_by_group(sums.nonzero, nonzero, replicates)
        _add_by_group(sums.counts[None], np.ones((1, len(replicates))), replicates)
        return energy

    def sums(self) -> Sums:
        if self._scatter is not None:
            for v, scatter in enumerate(self._scatter):
                self._sums.second[v] = np.einsum("ij,ij->i", self._Q @ scatter, self._Q)
        return self._sums


def _add_by_group(total: Array, columns: Array, replicates: range) -> None:
    """A block starts at a multiple of its own size, so a short one never wraps round."""
    rounds, rest = divmod(len(replicates), GROUPS)
    if rounds:
        total += columns[:, : rounds * GROUPS].reshape(len(total), rounds, GROUPS).sum(axis=1)
    first = replicates.start % GROUPS
    total[:, first : first + rest] += columns[:, rounds * GROUPS :]
