"""The numbers of Aldo Solari's lecture *Il compromesso distorsione-varianza*."""

import numpy as np

from biasvar.checks.claims import Evidence
from biasvar.checks.verdicts import Check, above, below, equal, weakest
from biasvar.methods.base import Task
from biasvar.methods.polynomial import Polynomial
from biasvar.sources.r_stream import RStream

SCENARIOS = {"lecture": "4c254ecdb861"}
METHODS = {
    "polynomial": ({"intercept": True, "standardize": False}, range(1, 21)),
    "knn": ({"standardize": True, "ties": "smaller"}, range(1, 31)),
}
LAST_DIGIT = 5e-11  # the slides print ten decimals
SLIDE_KNN = 0.0002424745
# On an even grid the fourth neighbour is a tie, which R's kknn broke by rounding error. At these
# points, counted from 0, it took the one with the larger x.
SLIDE_TOOK_LARGER = (5, 8, 9, 13, 14, 17, 20, 21, 24)


def _slide_simulation(e: Evidence) -> Check:
    """The slide's loop after set.seed(123): 1,000 times, draw y, fit, and then draw a new y."""
    X, f, sd = e.scenario.training
    y, y_new = (
        f + sd * RStream(123).standard_normal(2000 * len(f)).reshape(1000, 2, -1)
    ).transpose(1, 2, 0)
    (fits,) = Polynomial(values=(5,)).learner(Task(X, X[:0], True, shared=True)).predict(y)
    return equal(float(np.mean((fits - y_new) ** 2)), 0.0001221817, LAST_DIGIT)


def _knn4_errors(e: Evidence) -> np.ndarray:
    """Each point's error with the smaller x (row 0) or the larger (row 1) as fourth neighbour."""
    _, f, sd = e.scenario.training
    first = np.clip(np.arange(len(f)) - np.array([[2], [1]]), 0, len(f) - 4)
    means = np.convolve(f, np.full(4, 1 / 4), "valid")
    return sd**2 + (means[first] - f) ** 2 + sd**2 / 4


def _slide_neighbours(e: Evidence) -> Check:
    smaller, larger = _knn4_errors(e)
    took_larger = np.isin(np.arange(len(smaller)), SLIDE_TOOK_LARGER)
    return equal(float(np.mean(np.where(took_larger, larger, smaller))), SLIDE_KNN, LAST_DIGIT)


def _within_ties(e: Evidence) -> Check:
    errors = _knn4_errors(e)
    low, high = errors.min(axis=0).mean(), errors.max(axis=0).mean()
    return weakest([above(SLIDE_KNN, low), below(SLIDE_KNN, high)])


def _slide_knn_simulation(e: Evidence) -> Check:
    """No seed is given. One replicate's error is ‖b + Sε − ε*‖²/n, whose variance is known."""
    _, f, sd = e.scenario.training
    n, first = len(f), np.clip(np.arange(len(f)) - 2, 0, len(f) - 4)[:, None]
    S = ((first <= np.arange(n)) & (np.arange(n) < first + 4)) / 4
    bias, covariance = S @ f - f, sd[0] ** 2 * (S @ S.T + np.eye(n))
    se = np.sqrt((2 * np.sum(covariance**2) + 4 * bias @ covariance @ bias) / 1000) / n
    return equal(e.at("knn", 4).error, 0.0002462827, 3 * se)


def _variance_formula(e: Evidence, method: str) -> Check:
    rows, (_, f, sd) = e.rows(method), e.scenario.training
    formula = sd[0] ** 2 * ((rows.value + 1) / len(f) if method == "polynomial" else 1 / rows.value)
    return weakest([equal(v, x, 1e-9 * x) for v, x in zip(rows.variance, formula, strict=True)])


CLAIMS = [
    (key, "lecture", claim)
    for key, claim in {
        "best_degree": lambda e: equal(e.best("polynomial").value, 5, 0),
        "degree_5_error": lambda e: equal(e.at("polynomial", 5).error, 0.0001217199, LAST_DIGIT),
        "degree_5_simulation": _slide_simulation,
        "polynomial_variance": lambda e: _variance_formula(e, "polynomial"),
        "knn_variance": lambda e: _variance_formula(e, "knn"),
        "knn_4_our_ties": lambda e: equal(e.at("knn", 4).error, 0.0002433003, LAST_DIGIT),
        "knn_4_slide_ties": _slide_neighbours,
        "knn_4_any_ties": _within_ties,
        "knn_4_simulation": _slide_knn_simulation,
        "best_k": lambda e: equal(e.best("knn").value, 3, 0),
        "best_k_error": lambda e: equal(e.best("knn").error, 0.00018547, 5e-9),
    }.items()
]
