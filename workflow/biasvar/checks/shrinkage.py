"""The claims of the lecture *Pristranost i varijanca za ridge regresiju i lasso*."""

from functools import partial

from biasvar.checks.claims import Evidence
from biasvar.checks.verdicts import Check, above, below, equal, weakest

SCENARIOS = {"mixed": "5fcf36426b11", "dense": "76348024967e", "sparse": "c9eda9df8102"}
_PARAMS = {"intercept": False, "standardize": False}
METHODS = {
    "least_squares": (_PARAMS, ()),
    "ridge": (_PARAMS, [i / 2 for i in range(51)]),
    "lasso": (_PARAMS | {"relative": False}, [i / 2 for i in range(49)]),
}
RIDGE_BEST = {"mixed": (5.5, 0.4734), "dense": (2, 0.5361), "sparse": (5.5, 0.4723)}
ABOUT = 0.01


def _lower(e: Evidence, first: str, second: str) -> Check:
    gap, se = e.gap(e.best(first), e.best(second))
    return below(gap, 0, se)


def _no_bias(e: Evidence) -> Check:
    """The slides' source shows 0.006 here, which is variance/100 left over from 100 replicates."""
    row = e.rows("least_squares", "simulated").iloc[0]
    return equal(row.bias2, 0, 0.001, row.bias2_se)


def _lasso_minimum(e: Evidence, mse: float) -> Check:
    best = e.best("lasso")
    return equal(best.mse, mse, ABOUT, best.mse_se)


def _lasso_place(e: Evidence, low: float, high: float) -> Check:
    """The best λ within the range beats every λ outside it."""
    rows = e.rows("lasso")
    inside = rows.value.between(low, high)
    best = rows.loc[rows.mse[inside].idxmin()]
    gaps = [e.gap(best, row) for row in rows[~inside].itertuples()]
    return weakest([below(gap, 0, se) for gap, se in gaps])._replace(setting=f"{low:g}…{high:g}")


def _lasso_near_ridge(e: Evidence) -> Check:
    gap, se = e.gap(e.best("lasso"), ridge := e.best("ridge"))
    return equal(gap / ridge.mse, 0, 0.05, se / ridge.mse)


def _lasso_gains_little(e: Evidence) -> Check:
    gain, se = e.gap(baseline := e.best("least_squares"), e.best("lasso"))
    return below(gain / baseline.mse, 0.01, se / baseline.mse)


def _lasso_loses(e: Evidence) -> Check:
    rows, baseline = e.rows("lasso"), e.best("least_squares")
    gaps = [e.gap(row, baseline) for row in rows[rows.value >= 1].itertuples()]
    return weakest([above(gap, 0, se) for gap, se in gaps])


def _claims(name: str, best: float, mse: float) -> list[tuple[str, str, object]]:
    return [
        ("least_squares_mse", name, lambda e: equal(e.best("least_squares").mse, 0.6, 1e-9)),
        ("least_squares_bias", name, _no_bias),
        ("ridge_best", name, lambda e: equal(e.best("ridge").value, best, 0)),
        ("ridge_minimum", name, lambda e: equal(e.best("ridge").mse, mse, 5e-5)),
        ("ridge_wins", name, partial(_lower, first="ridge", second="least_squares")),
    ]


CLAIMS = [
    *(claim for name, answer in RIDGE_BEST.items() for claim in _claims(name, *answer)),
    ("ridge_loses", "dense", lambda e: above(e.at("ridge", 25).mse, e.best("least_squares").mse)),
    ("lasso_minimum", "sparse", partial(_lasso_minimum, mse=0.37)),
    ("lasso_place", "sparse", partial(_lasso_place, low=7, high=9.5)),
    ("lasso_wins", "sparse", partial(_lower, first="lasso", second="ridge")),
    ("lasso_minimum", "mixed", partial(_lasso_minimum, mse=0.464)),
    ("lasso_place", "mixed", partial(_lasso_place, low=5, high=7)),
    ("lasso_near_ridge", "mixed", _lasso_near_ridge),
    ("lasso_minimum", "dense", partial(_lasso_minimum, mse=0.599)),
    ("lasso_gains_little", "dense", _lasso_gains_little),
    ("lasso_loses", "dense", _lasso_loses),
]
