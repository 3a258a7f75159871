"""The first few replicates in full, for drawing."""

from dataclasses import replace

import numpy as np

from biasvar.arrays import Array
from biasvar.decomposition.problem import Problem
from biasvar.decomposition.schedule import Schedule
from biasvar.decomposition.simulate import fitting
from biasvar.scenarios.scenario import Points

SECONDS = 1  # expected cost
NUMBERS = 1_000_000
POINTS = 50  # and as many coefficients, with many predictors
RESPONSES = 500


def sample(problem: Problem, schedule: Schedule, replicates: int) -> dict[str, Array]:
    """`fits` (rows, points, replicates) at `points`: the curve's x, or evaluation points' numbers.

    `x` and `y` are the first replicate's data, and `coefficients` a linear model's estimates.
    """
    scenario, curve = problem.scenario, problem.scenario.curve
    if curve:
        shown, points, most = curve, curve.X[:, 0], 100
    else:
        rows = np.unique(np.linspace(0, problem.m - 1, POINTS).astype(int))
        shown = Points(*(column[rows] for column in scenario.measured))
        points, most = rows.astype(float), 20
    affordable = min(
        SECONDS / schedule.seconds, NUMBERS / problem.rows / len(points), NUMBERS / problem.n
    )
    drawn = range(min(replicates, most, max(3, int(affordable))))
    if curve or scenario.evaluation:
        problem = Problem(replace(scenario, evaluation=shown), problem.method, problem.tune)
        rows = np.arange(len(points))

    with fitting(problem):
        noise = scenario.noise(drawn)
        X, y = next(scenario.samples(drawn, noise))
        if problem.noise_only:
            fits = np.array([fit[rows] for fit in problem.learner.predict(y)])
            estimates = problem.learner.coefficients(y) if problem.method.has_coefficients else None
        else:
            estimates = np.asarray(problem.fits(drawn, noise))
            fits = estimates[:, rows] if problem.basis is None else problem.basis[rows] @ estimates
    seen = slice(None, None, -(-len(X) // RESPONSES))
    arrays = {"points": points, "truth": shown.f, "fits": fits, "x": X[seen, 0], "y": y[seen, 0]}
    if estimates is not None and problem.method.has_coefficients and not curve:
        arrays["coefficients"] = estimates[:, :-1][:, :POINTS]
    return arrays
