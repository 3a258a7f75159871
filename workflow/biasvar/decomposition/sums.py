"""Mergeable sums over replicates. Replicate r belongs to group r mod 64, for every method."""

from dataclasses import dataclass, fields

from biasvar.arrays import Array
from biasvar.decomposition.problem import Problem

GROUPS = 64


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


def coordinates(problem: Problem) -> Array | None:
    """The basis in which the sums are kept, if they are not kept point by point."""
    basis = problem.basis
    return basis if basis is not None and basis.shape[1] < basis.shape[0] else None


def at_points(problem: Problem, stored: Array) -> Array:
    """A row of `centre` or `first` as fitted values."""
    basis = coordinates(problem)
    return stored if basis is None else basis @ stored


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
