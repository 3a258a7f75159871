"""The lasso family, by its optimality conditions and against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Lasso

from biasvar import decompose
from biasvar.methods import elastic_net
from biasvar.methods.selection import Gram
from helpers import learner, predictions

FORMS = ["plain", "correlated", "copies", "sums", "integers", "signs", "near", "scaled", "zero"]
SHARES = np.array([0, 1e-7, 1e-3, 0.03, 0.2, 0.5, 0.999999, 1, 1.5])


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, p, form = draw(st.integers(1, 25)), draw(st.integers(1, 40)), draw(st.sampled_from(FORMS))
    X, y = rng.normal(size=(n, p)), rng.normal(size=(n, 3))
    some = rng.integers(p, size=p)
    if form == "correlated":
        X = 0.05 * X + rng.normal(size=(n, 1))
    elif form == "copies":
        X = X[:, some] * rng.choice([-1, 1], p)
    elif form == "sums":
        X[:, p // 2 :] = ((X[:, some // 2] + X[:, some[::-1] // 2]) / 2)[:, p // 2 :]
    elif form == "integers":
        X, y = X.round(), (2 * y).round()
    elif form == "signs":
        X, y = np.sign(X), np.sign(y)
    elif form == "near":
        X = X[:, some] + 10.0 ** -rng.integers(3, 13) * X
    elif form == "scaled":
        X *= 10.0 ** rng.uniform(-4, 4, p)
    elif form == "zero":
        X[:, ::2], y[:, 0] = 0, 0
    return X, y, draw(st.booleans())


def violation(X, y, coefficients, lam, l1_ratio, intercept):
    """The worst breach of the optimality conditions, as a share of ‖xⱼ‖·‖y‖."""
    beta, residual = coefficients[:-1], y - X @ coefficients[:-1] - coefficients[-1]
    pull = X.T @ residual - lam * (1 - l1_ratio) * beta
    bound = lam * l1_ratio / 2
    off = np.where(beta != 0, abs(pull - bound * np.sign(beta)), abs(pull) - bound)
    size = max(np.linalg.norm(y), 1e-300)
    off = off / size / np.maximum(np.linalg.norm(X, axis=0), 1e-3)
    return max(off.max(), abs(residual.mean()) / size * intercept)


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0.999])
@settings(max_examples=400)
@given(problems())
def test_optimality_conditions(l1_ratio, problem):
    X, y, intercept = problem
    lambdas = SHARES[1:] * (2 * abs((X - intercept * X.mean(axis=0)).T @ y[:, 1]).max() or 1)
    lambdas = lambdas[lambdas > 1e-9] if lambdas[-1] > 1e-9 else [1]
    kind, params = ("lasso", {}) if l1_ratio == 1 else ("elastic_net", {"l1_ratio": l1_ratio})
    fits = learner(kind, X, {"lambda": lambdas}, intercept=intercept, **params).coefficients(y)
    for lam, fit in zip(lambdas, fits, strict=True):
        for r in range(3):
            assert violation(X, y[:, r], fit[:, r], lam, l1_ratio, intercept) < 1e-8


@pytest.mark.parametrize("kind", ["lasso", "elastic_net", "relaxed_lasso", "ridge"])
@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_no_penalty_is_minimum_norm_least_squares(kind, shape):
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=shape), rng.normal(size=shape[0]), rng.normal(size=(5, shape[1]))
    X[:, 1] = X[:, 0]
    fit = predictions(kind, X, y, {"lambda": [0, 1]}, new, intercept=False)[0]
    assert_allclose(fit, new @ np.linalg.pinv(X) @ y, atol=1e-10)


@pytest.mark.parametrize(
    ("n", "p", "common"), [(200, 61, 0), (200, 61, 3), (40, 300, 0), (40, 300, 3)]
)
@pytest.mark.parametrize("values", [1, 8, 27])
def test_the_elastic_nets_penalties_descend_together(n, p, common, values):
    rng = np.random.default_rng(8)
    X, y = rng.normal(size=(n, p)) + common * rng.normal(size=(n, 1)), rng.normal(size=(n, 4))
    lambdas = np.geomspace(0.01, 100, values)
    fits = learner("elastic_net", X, {"lambda": lambdas}).coefficients(y)
    for lam, fit in zip(lambdas, fits, strict=True):
        assert max(violation(X, y[:, r], fit[:, r], lam, 0.5, True) for r in range(4)) < 1e-9


@pytest.mark.parametrize(
    ("n", "p", "common"), [(23, 130, 0), (40, 90, 3), (9, 400, 1), (60, 33, 1)]
)
@pytest.mark.parametrize("lambdas", [[3], [0.5, 20], [0.1, 2, 1e4], np.geomspace(1e-4, 300, 21)])
def test_the_elastic_nets_replicates_are_solved_together(n, p, common, lambdas):
    rng = np.random.default_rng(9)
    X = (rng.normal(size=(n, p)) + common * rng.normal(size=(n, 1))) * rng.uniform(0.1, 2, p)
    X[:, 5], X[:, 6] = X[:, 4], 0
    y = rng.normal(size=(n, 11)) * np.r_[0, np.geomspace(0.01, 100, 10)]
    fits = learner("elastic_net", X, {"lambda": lambdas}).coefficients(y)
    assert not fits[..., 0].any()
    for lam, fit in zip(lambdas, fits, strict=True):
        assert max(violation(X, y[:, r], fit[:, r], lam, 0.5, True) for r in range(1, 11)) < 1e-9


def test_a_constant_response_does_not_tighten_the_tolerance_of_those_beside_it():
    rng = np.random.default_rng(0)
    X, y = 1e-8 * rng.normal(size=(30, 10)), rng.normal(size=(30, 8)) * np.r_[0, 1e-9, [1] * 6]
    (fit,) = learner("elastic_net", X, {"lambda": [1000]}, l1_ratio=1e-12).coefficients(y)
    assert max(violation(X, y[:, r], fit[:, r], 1000, 1e-12, True) for r in range(1, 8)) < 1e-10


def test_a_constant_response_sends_no_replicate_to_the_careful_solver(monkeypatch):
    refined = []
    monkeypatch.setattr(elastic_net.ElasticNet, "refine", lambda *given: refined.append(given[3]))
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 10)), rng.normal(size=(30, 64)) * (np.arange(64) % 8 > 0)
    learner("elastic_net", X, {"lambda": [1000]}, l1_ratio=0.001).coefficients(y)
    assert refined == []


def test_the_dual_converges_without_the_help_of_descent():
    rng = np.random.default_rng(2)
    X, y, lambdas = rng.normal(size=(30, 200)), rng.normal(size=(30, 9)), np.geomspace(0.1, 90, 12)
    gram, method = Gram(X, False), elastic_net.ElasticNet(values=tuple(lambdas))
    assert method.through_dual(gram, y, lambdas, np.empty((12, 9, gram.width))) == 0


@pytest.mark.parametrize("shape", [(50, 30), (20, 70), (150, 90)])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_against_scikit_learn(shape, standardize, intercept):
    rng = np.random.default_rng(3)
    (n, p), lambdas = shape, [1.0, 6.0, 40.0]
    X = (rng.normal(size=shape) + rng.normal(size=(n, 1))) * rng.uniform(0.5, 3, p) + 0.3
    y = X[:, :5].sum(axis=1) + rng.normal(size=n) + 2
    Z = X / np.sqrt(((X - intercept * X.mean(axis=0)) ** 2).mean(axis=0)) if standardize else X
    tight = {"fit_intercept": intercept, "tol": 1e-14, "max_iter": 10**6}
    ours = {
        kind: predictions(
            kind, X, y, {"lambda": lambdas}, intercept=intercept, standardize=standardize, **more
        )
        for kind, more in {
            "lasso": {},
            "elastic_net": {"l1_ratio": 0.3},
            "relaxed_lasso": {"gamma": 0.25},
        }.items()
    }
    for v, lam in enumerate(lambdas):
        lasso = Lasso(lam / (2 * n), **tight).fit(Z, y)
        assert_allclose(ours["lasso"][v], lasso.predict(Z), atol=1e-8)
        l1, l2 = 0.3 * lam / (2 * n), 0.7 * lam / n
        net = ElasticNet(l1 + l2, l1_ratio=l1 / (l1 + l2), **tight).fit(Z, y)
        assert_allclose(ours["elastic_net"][v], net.predict(Z), atol=1e-8)
        A = np.column_stack([Z[:, lasso.coef_ != 0], np.full(n, intercept)])
        refit = A @ np.linalg.lstsq(A, y)[0]
        assert_allclose(ours["relaxed_lasso"][v], 0.25 * lasso.predict(Z) + 0.75 * refit, atol=1e-8)


@settings(max_examples=200)
@given(problems())
def test_the_relaxed_lasso_is_least_squares_on_its_columns(problem):
    X, y, intercept = problem
    fits = learner("relaxed_lasso", X, {"lambda": [0.3, 2]}, intercept=intercept).coefficients(y)
    for fit in fits[..., 1]:
        active = np.append(fit[:-1] != 0, True)
        if active[:-1].any() and np.linalg.cond(X[:, active[:-1]]) < 1e6:
            assert violation(X[:, active[:-1]], y[:, 1], fit[active], 0, 1, intercept) < 1e-8


@pytest.mark.parametrize("kind", ["lasso", "elastic_net", "relaxed_lasso"])
def test_a_relative_grid_ends_where_the_fit_to_f_vanishes(kind):
    X = np.random.default_rng(0).normal(size=(20, 4))
    grid = {"lambda": [0.999, 1], "relative": True}
    table = decompose(kind, X, "3 * x2 + 5", 0, grid=grid, params={"standardize": True}).table
    assert table.nonzero.tolist() == [1, 0]
    assert table.value.tolist() == [0.999, 1]


@pytest.mark.parametrize(("n", "p", "common"), [(600, 400, 0), (600, 400, 1), (150, 900, 0)])
def test_optimality_where_the_path_looks_ahead(n, p, common):
    rng = np.random.default_rng(7)
    X, y = rng.normal(size=(n, p)) + common * rng.normal(size=(n, 1)), rng.normal(size=(n, 2))
    lambdas = np.geomspace(0.01, 100, 9)
    for lam, fit in zip(
        lambdas, learner("lasso", X, {"lambda": lambdas}).coefficients(y), strict=True
    ):
        assert max(violation(X, y[:, r], fit[:, r], lam, 1, True) for r in range(2)) < 1e-10
