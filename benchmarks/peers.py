"""Other tools, each used as well as its interface allows.

A peer takes (X, grid values) and prepares what replicates can share. It returns a function that
fits one y and returns, uncalled, the function that predicts: only fits are timed, except where
fitting does no work.
"""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.interpolate import make_smoothing_spline
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge, enet_path
from sklearn.neighbors import KNeighborsRegressor

from measuring import HERE


def linear(coefficients):
    return lambda at: np.asarray(coefficients) @ at.T


def path(X, lambdas, l1_ratio=1.0, tol=1e-4):
    """`lasso_path` is `enet_path` with l1_ratio 1. Its input checks are off."""
    (n, p), X = X.shape, np.asfortranarray(X)
    weight = 2 - l1_ratio
    options = {
        "l1_ratio": l1_ratio / weight,
        "alphas": lambdas[::-1] * weight / (2 * n),
        "tol": tol,
    }
    options |= {"precompute": X.T @ X if p <= n else False, "check_input": False, "max_iter": 10**5}
    return lambda y: linear(enet_path(X, y, Xy=X.T @ y if p <= n else None, **options)[1].T[::-1])


def celer(X, lambdas):
    from celer import celer_path

    X, alphas = np.asfortranarray(X), lambdas[::-1] / (2 * len(X))
    return lambda y: linear(celer_path(X, y, "lasso", alphas=alphas)[1].T[::-1])


def relaxed(X, lambdas, tol=1e-4):
    lasso, G, identity = path(X, lambdas, tol=tol), X.T @ X, np.eye(X.shape[1])

    def fit(y):
        betas, Xty, solved = lasso(y)(identity).copy(), X.T @ y, {}
        for beta in betas:
            A = np.flatnonzero(beta)
            if A.tobytes() not in solved:
                solved[A.tobytes()] = np.linalg.solve(G[np.ix_(A, A)], Xty[A])
            beta[A] = solved[A.tobytes()]
        return linear(betas)

    return fit


def stepwise(X, steps):
    from mlxtend.feature_selection import SequentialFeatureSelector

    model = LinearRegression(fit_intercept=False)

    def fit(y):
        subsets = SequentialFeatureSelector(model, int(max(steps)), cv=0).fit(X, y).subsets_
        columns = [list(subsets[k]["feature_idx"]) for k in steps]
        return lambda at: [clone(model).fit(X[:, c], y).predict(at[:, c]) for c in columns]

    return fit


def refits(make):
    def prepare(X, values):
        def fit(y):
            models = [make(value).fit(X, y) for value in values]
            return lambda at: [model.predict(at) for model in models]

        return fit

    return prepare


least_squares = refits(lambda _: LinearRegression(fit_intercept=False))
ridge = refits(partial(Ridge, fit_intercept=False))
knn = refits(lambda k: KNeighborsRegressor(int(k)))


def ridge_all_penalties(X, lambdas):
    model = Ridge(lambdas, fit_intercept=False, solver="svd")
    return lambda y: linear(model.fit(X, np.tile(y[:, None], len(lambdas))).coef_)


def pcr(X, components):
    """The components are orthogonal, so one regression serves all counts."""
    pca = PCA(int(max(components)), svd_solver="covariance_eigh")
    scores, kept = pca.fit_transform(X), np.arange(max(components)) < components[:, None]

    def fit(y):
        model = LinearRegression().fit(scores, y)
        return lambda at: (kept * model.coef_) @ pca.transform(at).T + model.intercept_

    return fit


def polynomial(X, degrees):
    def fit(y):
        series = [np.polynomial.Legendre.fit(X[:, 0], y, int(degree)) for degree in degrees]
        return lambda at: [one(at[:, 0]) for one in series]

    return fit


def spline(X, lambdas):
    order = np.argsort(X[:, 0])
    x = X[order, 0]

    def fit(y):
        splines = [make_smoothing_spline(x, y[order], lam=lam) for lam in lambdas]

        def predict(at):
            inside = at[:, 0].clip(x[0], x[-1])
            return [s(inside) + (at[:, 0] - inside) * s(inside, 1) for s in splines]

        return predict

    return fit


def kernel(X, bandwidths):
    """Faster than statsmodels' KernelReg, which loops over the points in Python."""
    from sklearn.metrics.pairwise import rbf_kernel

    def predict(y, at):
        weights = (rbf_kernel(at, X, gamma=0.5 / h**2) for h in bandwidths)
        return [w @ y / w.sum(axis=1) for w in weights]

    return lambda y: partial(predict, y)


def glmnet(X, lambdas, Y):
    """Seconds per path as R itself measures them, and the fit to Y's first column."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        for name, numbers in {"X": X.T, "Y": Y.T, "lambda": lambdas[::-1] / (2 * len(X))}.items():
            numbers.tofile(Path(folder, name))
        seconds = subprocess.check_output(["Rscript", HERE / "glmnet.R", folder, str(len(X))])
        return float(seconds), linear(
            np.fromfile(Path(folder, "beta")).reshape(len(lambdas), -1)[::-1]
        )
