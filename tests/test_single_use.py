"""The quicker routes for a design that is fitted once, as in each replicate of a random design."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline

from biasvar.compiled.fading import fade
from biasvar.methods.svd import SVD
from helpers import learner

N, P = 160, 70


def problem(form):
    rng = np.random.default_rng(4)
    X = rng.normal(size=(N, P))
    if form == "correlated":
        X += rng.normal(size=(N, 1))
    elif form == "ties":  # the leading six components have two lengths between them
        lengths = np.r_[[5] * 3, [3] * 3, [1] * (P - 6)]
        X = np.linalg.qr(X - X.mean(axis=0)).Q * lengths @ np.linalg.qr(X[:P]).Q
    elif form == "dependent":
        X[:, 0] = X[:, 1] + 1e-3 * X[:, 0]
    return X + 3, X[:, :5].sum(axis=1) + rng.normal(size=N)


def fitted(kind, X, y, grid):
    coefficients = learner(kind, X, grid).coefficients(y[:, None])[..., 0]
    return coefficients[:, :-1] @ X.T + coefficients[:, -1:]


@pytest.mark.parametrize("form", ["plain", "correlated", "ties", "dependent"])
def test_ridge_and_pcr_equal_scikit_learn(form):
    X, y = problem(form)
    spared = SVD(X - X.mean(axis=0), True).spared(y, lambda reduced: True)
    assert bool(spared) == (form != "dependent")
    ridges = [Ridge(lam, solver="svd").fit(X, y).predict(X) for lam in (0, 0.5, 300)]
    assert_allclose(fitted("ridge", X, y, {"lambda": [0, 0.5, 300]}), ridges, atol=1e-10)
    pcrs = (make_pipeline(PCA(k, svd_solver="full"), LinearRegression()) for k in (3, 6))
    expected = [np.full(N, y.mean()), *(model.fit(X, y).predict(X) for model in pcrs)]
    assert_allclose(fitted("pcr", X, y, {"components": [0, 3, 6]}), expected, atol=1e-10)


def test_the_compiled_exp_is_right_to_the_last_digits():
    squares = np.r_[0, 1e-300, np.random.default_rng(0).random(10_001) ** 4 * 400, 1e300, np.inf]
    fade(squares, -2.0, -600.0, weights := np.empty(len(squares)))
    assert_allclose(weights, np.where(squares > 300, 0, np.exp(-2 * squares)), rtol=5e-16)
