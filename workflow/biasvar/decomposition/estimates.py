"""mse = bias² + variance at each point: from the formula, and from the sums of a simulation."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from biasvar.arrays import Array, one_thread
from biasvar.decomposition.problem import Problem
from biasvar.decomposition.sums import GROUPS, Sums, at_points
from biasvar.methods.base import Smoother


@dataclass
class Decomposition:
    """Arrays have a row per grid value, and a column per evaluation point or group."""

    source: str
    mean_fit: Array
    bias2: Array
    variance: Array
    df: Array
    replicates: int | None = None
    nonzero: Array | None = None
    # For each statistic, its value with each group of replicates left out in turn.
    left_out: dict[str, Array] = field(default_factory=dict)


def decompositions(problem: Problem, sums: Sums) -> list[Decomposition]:
    with one_thread():
        formula = [exact(problem)] if problem.exact else []
        return [*formula, simulated(problem, sums)]


def _noise_free_fit(problem: Problem) -> Array:
    return np.array(
        [fit[:, 0] for fit in problem.learner.predict(problem.scenario.design.f[:, None])]
    )


def exact(problem: Problem) -> Decomposition:
    """bias = S·f − f, varianceᵢ = Σⱼ Sᵢⱼ²σⱼ² and df = tr S."""
    scenario, smoother, m = problem.scenario, problem.learner, problem.m
    assert isinstance(smoother, Smoother)
    mean_fit = _noise_free_fit(problem)[:, :m]
    return Decomposition(
        source="exact",
        mean_fit=mean_fit,
        bias2=(mean_fit - scenario.measured.f) ** 2,
        variance=smoother.variance(scenario.design.sd**2)[:, :m],
        df=smoother.trace() if scenario.has_df else np.full(len(mean_fit), np.nan),
    )


def _centres_and_sums(problem: Problem, sums: Sums) -> Iterator[tuple[Array, Array]]:
    """For each row, the centre and each group's Σd, as fitted values."""
    if problem.noise_only:
        groups = problem.learner.predict(problem.scenario.design.sd[:, None] * sums.noise)
        yield from zip(_noise_free_fit(problem), groups, strict=True)
    else:
        for centre, first in zip(sums.centre, sums.first, strict=True):
            yield at_points(problem, centre), at_points(problem, first)


def simulated(problem: Problem, sums: Sums) -> Decomposition:
    """variance = Σ(f̂ − f̄)²/(R − 1), and bias² = (f̄ − f)² − variance/R, which is unbiased."""
    scenario, m, n = problem.scenario, problem.m, problem.n
    R = sums.counts.sum()
    # Column g leaves group g out, and the last leaves nothing out.
    out = np.eye(GROUPS, GROUPS + 1)[:, np.append(sums.counts > 0, True)]
    keep = 1 - out
    kept = sums.counts @ keep
    mean_fit, bias2, variance = np.empty((3, problem.rows, m))
    squares, shifts, covariances = np.full((3, problem.rows, len(kept)), np.nan)
    if scenario.has_df:
        weights = sums.noise / scenario.design.sd[:, None]
        all_weights = weights.sum(axis=1)

    def left_out(a: Array, a_total: Array, b: Array, b_total: Array) -> Array:
        """(Σa)ᵀ(Σb) over the groups that are kept."""
        own = np.einsum("ig,ig->g", a, b) - a_total @ b - b_total @ a
        return a_total @ b_total + own @ out

    offsets = np.empty(problem.rows)
    for v, (centre, groups) in enumerate(_centres_and_sums(problem, sums)):
        total = groups @ np.ones(GROUPS)
        offset, mean = centre[:m] - scenario.measured.f, total[:m] / R
        mean_fit[v] = centre[:m] + mean
        variance[v] = np.maximum(sums.second[v] - R * mean**2, 0) / (R - 1)
        bias2[v] = (offset + mean) ** 2 - variance[v] / R
        squares[v] = left_out(groups[:m], total[:m], groups[:m], total[:m])
        offsets[v], shifts[v] = offset @ offset, offset @ groups[:m] @ keep
        if scenario.has_df:
            covariances[v] = left_out(groups[-n:], total[-n:], weights, all_weights)

    variances = (sums.energy @ keep - squares / kept) / (kept - 1) / m
    biases = (offsets[:, None] + 2 * shifts / kept + squares / kept**2) / m - variances / kept
    df = (sums.cross @ keep - covariances / kept) / (kept - 1)
    nonzero = sums.nonzero @ keep / kept
    if not problem.counts_nonzero:
        nonzero *= np.nan
    statistics = {
        "bias2": biases,
        "variance": variances,
        "mse": biases + variances,
        "df": df,
        "nonzero": nonzero,
    }
    return Decomposition(
        "simulated", mean_fit, bias2, variance, df[:, -1], int(R), nonzero[:, -1],
        {name: values[:, :-1] for name, values in statistics.items()},
    )  # fmt: skip


def standard_error(left_out: Array, at_points: Array | None = None) -> Array:
    """se² = (G−1)/G·Σ(θ₍g₎ − θ̄)² over G groups, plus var(θᵢ)/m where the m points are a sample."""
    squared = (left_out.shape[-1] - 1) * (left_out - left_out[..., :1]).var(axis=-1)
    if at_points is not None and at_points.shape[-1] > 1:
        squared = squared + at_points.var(axis=-1, ddof=1) / at_points.shape[-1]
    return np.sqrt(squared)
