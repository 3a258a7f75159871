"""Designs, signals, noise and their random numbers."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

from biasvar.resolve import resolve_scenario
from biasvar.sources.build import build_source
from biasvar.sources.designs import Normal
from biasvar.sources.formula import Formula
from biasvar.sources.r_stream import RStream
from biasvar.streams import Stream, folds, normals
from helpers import ROOT, reference

ONES = {"coefficients": [{"count": "rest", "value": 1}]}


def build(design, signal=ONES, noise=None, **more):
    body = {
        "design": design,
        "signal": signal,
        "noise": {"sd": 1} if noise is None else noise,
        **more,
    }
    return build_source(resolve_scenario(body, 0, "numpy", [], ROOT / "config" / "studies"))


def test_r_stream():
    for row in reference("r_stream").itertuples():
        assert RStream(row.seed).random(row.runif_position)[-1] == pytest.approx(
            row.runif, rel=1e-15
        )
        assert RStream(row.seed).standard_normal(row.rnorm_position)[-1] == pytest.approx(
            row.rnorm, rel=1e-15
        )


def test_a_correlated_design_and_its_snr():
    design, beta = {"kind": "normal", "n": 100_000, "p": 3, "rho": -0.6}, np.array([1, 0, -2])
    Sigma = (-0.6) ** abs(np.subtract.outer(range(3), range(3)))
    scenario = build(design, {"coefficients": beta.tolist()}, {"snr": 4})
    assert_allclose(np.cov(scenario.training.X.T), Sigma, atol=0.02)
    assert_allclose(scenario.training.sd**2, beta @ Sigma @ beta / 4)


@pytest.mark.parametrize(
    ("design", "signal", "variance", "rtol"),
    [
        ({"kind": "uniform", "n": 5, "p": 2, "low": -1, "high": 2}, ONES, 1.5, 1e-12),
        ({"kind": "uniform", "n": 5, "low": -1, "high": 1}, {"formula": "sin(pi*x)"}, 0.5, 1e-6),
        ({"kind": "normal", "n": 5, "p": 2, "rho": 0.5}, {"formula": "x1 * x2"}, 1.25, 1e-3),
        ({"kind": "values", "values": [0, 1, 2]}, {"formula": "x"}, 2 / 3, 1e-12),
    ],
)
def test_snr_is_the_populations_for_a_drawn_design(design, signal, variance, rtol):
    assert_allclose(build(design, signal, {"snr": 2}).training.sd ** 2, variance / 2, rtol)


def test_blocks_rest_and_norm():
    blocks = [3, {"count": 2, "uniform": [1, 2]}, {"count": "rest", "value": 0}]
    beta = build({"kind": "normal", "n": 4, "p": 6}, {"coefficients": blocks}).beta
    assert beta[0] == 3
    assert ((beta[1:3] > 1) & (beta[1:3] < 2)).all()
    assert not beta[3:].any()
    scaled = build({"kind": "normal", "n": 4, "p": 6}, {"coefficients": blocks, "norm": 2}).beta
    assert_allclose(scaled, 2 * beta / np.linalg.norm(beta))


@pytest.mark.parametrize(
    ("law", "distribution"),
    [
        ({}, stats.norm()),
        ({"distribution": "t", "df": 5}, stats.t(5, scale=np.sqrt(3 / 5))),
        ({"distribution": "laplace"}, stats.laplace(scale=np.sqrt(0.5))),
    ],
)
def test_noise_follows_its_law_with_variance_one(law, distribution):
    noise = build({"kind": "normal", "n": 50}, noise={"sd": 3} | law).noise(range(2000))
    assert stats.kstest(noise.ravel(), distribution.cdf).pvalue > 1e-4


def test_replicates_are_addressable_and_scenarios_share_their_noise():
    small, large = (build({"kind": "normal", "n": n, "p": 2}, setting="random") for n in (5, 9))
    assert_array_equal(small.noise(range(70, 200)), large.noise(range(300))[:5, 70:200])
    samples = [(batch.design.X, batch.y()) for batch in small.batches(range(200))]
    assert_array_equal(small.replicate(131).X, samples[131][0])
    assert_array_equal(small.replicate(131).y, samples[131][1][:, 0])
    assert len({X[0, 0] for X, _ in samples} | {small.training.X[0, 0], small.test.X[0, 0]}) == 202
    assert len(small.test.f) == 1000


def test_a_fitted_truth_and_its_default_noise():
    table = np.loadtxt(ROOT / "config/studies/diabetes.csv", delimiter=",", skiprows=1)
    X, y = table[:, :-1], table[:, -1]
    fitted = {"response": "progression", "kind": "ridge", "params": {"lambda": 2}}
    new = {"kind": "values", "values": (X[:3] + 1).tolist()}
    scenario = build({"kind": "file", "path": "diabetes.csv"}, {"fitted": fitted}, {}, evaluate=new)
    assert_array_equal(scenario.training.X, X)
    assert_allclose(scenario.training.f, Ridge(2).fit(X, y).predict(X))
    assert_allclose(scenario.evaluation.f, Ridge(2).fit(X, y).predict(X[:3] + 1))
    held_out = cross_val_predict(Ridge(2), X, y, cv=folds(0, len(y), 10))
    assert_allclose(scenario.training.sd, np.sqrt(np.mean((y - held_out) ** 2)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 * x^2 + 1", [3, 9]),
        ("-x**2", [-1, -4]),
        ("2^-1", [0.5, 0.5]),
        ("(x > 1) + (x > 0) - (x > 5)", [1, 2]),
        ("where(x1 < 1.5, pi, max(x, 3))", [np.pi, 3]),
        ("`Sepal.Length` * X", [1, 4]),
        ("x  # the trend\n + 1", [2, 3]),
        ("x * log10(1" + "0" * 30 + ")", [30, 60]),
    ],
)
def test_formulas(text, expected):
    assert_allclose(Formula(text, 1, ["Sepal.Length"])(np.array([[1.0], [2.0]])), expected)


@pytest.mark.parametrize("kind", [np.random.SFC64, np.random.PCG64])
def test_the_compiled_normals_are_numpys(kind):
    import numba  # noqa: F401  the kernel is used once Numba is loaded

    ours, numpys = (np.random.Generator(kind(5)) for _ in range(2))
    for count in (3_000_000, 10, 2**13):  # enough to reach the tails hundreds of times
        assert (normals(ours, count) == numpys.standard_normal(count)).all()


@pytest.mark.parametrize(("n", "p", "rho"), [(50, 300, 0.7), (2051, 1, 0.2), (3, 700, -0.9)])
def test_a_correlated_design_has_the_same_bits_with_and_without_numba(n, p, rho, monkeypatch):
    import numba  # noqa: F401

    def designs():
        return np.array(list(Normal(p, rho).fresh(3, Stream.DESIGN, n, range(5, 70))))

    compiled = designs()
    monkeypatch.delitem(sys.modules, "numba")
    assert (designs() == compiled).all()


@pytest.mark.parametrize(
    ("n", "p", "rho"), [(5, 2, 0), (300, 40, 0), (300, 40, 0.5), (900, 700, 0)]
)
def test_a_replicates_design_does_not_depend_on_the_others_drawn(n, p, rho):
    together = list(Normal(p, rho).fresh(0, Stream.DESIGN, n, range(3, 70)))
    assert len({X[0, 0] for X in together}) == 67
    for r in (3, 4, 63, 64, 69):
        (alone,) = Normal(p, rho).fresh(0, Stream.DESIGN, n, range(r, r + 1))
        assert (alone == together[r - 3]).all()
