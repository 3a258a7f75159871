"""Users' R functions as methods, with real R and glmnet."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from biasvar import BiasvarError, EstimatorWarning, FitError, StudyError, decompose
from biasvar.pipeline.plan import plan_run
from helpers import ROOT, save, small_study

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
DATA = {"X": {"kind": "normal", "n": 30, "p": 4}, "f": {"coefficients": [1, 0, -2, 0]}}
DATA |= {"noise_sd": 1, "replicates": 20}
PARTS = ["bias2", "variance", "error"]
CODE = """
drawing <- function(X, y, new) {
  cat(paste0(Sys.getpid(), "\\n"), file = "processes.txt", append = TRUE)  # in one write
  print("what it prints is no reply")
  new[, 1] * rnorm(1)
}
share <- function(X, y, new, a, b, word, rows) {
  stopifnot(all(y %in% 0:1), identical(word, 'à") ; stop("'), identical(rows[1, ], c(1, 2)))
  warning("a is ", a[1])
  outer(a * b * mean(y), rep(1, nrow(new)))
}
inner <- function(y) {
  stop("too large")
}
fragile <- function(X, y, new, k) {
  if (k == 2 && y[1] - X[1, ] %*% c(1, 0, -2, 0) > 1.5) inner(y)
  rep(k, nrow(new))
}
slope <- function(X, y, new, k) k * new %*% crossprod(X, y) / length(y)
short <- function(X, y, new) y[1:3]
gaps <- function(X, y, new) list(fit = y, steps = NA)
model <- function(X, y, new) lm(y ~ X)
needy <- function(X, y, new) no.such.package::fit(X, y)
leaving <- function(X, y, new) quit(status = 3)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (lasso,) = re.findall(r"```r\n(.*?)```", (ROOT / "docs/own_code.md").read_text(), re.S)
    (tmp_path / "methods.R").write_text(CODE + lasso, "utf-8")
    monkeypatch.chdir(tmp_path)


@needs_r
def test_glmnet_agrees_with_our_lasso():
    if subprocess.run(
        ["Rscript", "-e", "stopifnot(nzchar(system.file(package='glmnet')))"]
    ).returncode:
        pytest.skip("R's glmnet is not installed")
    common = DATA | {"grid": {"lambda": [20, 2, 8]}, "tune": {"by": "bic"}, "setting": "random"}
    common["evaluate"] = DATA["X"]
    theirs, ours = decompose("methods.R::lasso", path=True, **common), decompose("lasso", **common)
    assert_allclose(theirs.table[[*PARTS, "nonzero"]], ours.table[[*PARTS, "nonzero"]], atol=1e-7)


@needs_r
def test_draws_are_the_same_on_any_cores_with_one_r_for_each(tmp_path):
    common = DATA | {"replicates": 64, "seconds": 0.1}
    one, two = (decompose("methods.R::drawing", n_jobs=n, **common).table for n in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)
    assert one.variance[0] > 0.3
    assert len(set((tmp_path / "processes.txt").read_text().split())) <= 3


@needs_r
def test_classes_a_crossed_path_params_and_warnings():
    def share(X, y, new, a, b):
        return np.full(len(new), a * b * y.mean())

    x = np.linspace(0, 1, 40)
    common = {"X": x[:, None], "y": x > 0.4, "loss": "brier", "replicates": 6}
    common["grid"] = {"b": [1, 0.3], "a": [0.5, 1]}
    params = {"word": 'à") ; stop("', "rows": [[1, 2], [3, 4]]}
    with pytest.warns(EstimatorWarning, match="a is 0.5"):
        in_r = decompose("methods.R::share", params=params, path=True, **common)
    assert_allclose(in_r.table.error, decompose(share, **common).table.error)


@needs_r
@pytest.mark.parametrize("setting", ["fixed", "random"])
def test_r_gets_the_points_that_python_gets(setting):
    def slope(X, y, new, k):
        return k * new @ (X.T @ y) / len(y)

    common = DATA | {"grid": {"k": [0.5, 1]}, "setting": setting}
    for tune in ({"by": "validation"}, {"by": "cv", "folds": 3}):
        in_r, in_python = (decompose(f, tune=tune, **common) for f in ("methods.R::slope", slope))
        parts = [*PARTS, "train_error"]
        assert_allclose(in_r.table[parts], in_python.table[parts])


@needs_r
def test_a_failure_shows_the_users_lines():
    with pytest.raises(FitError, match=r"k = 2, replicate \d+: methods.R::fragile") as failure:
        decompose("methods.R::fragile", grid={"k": [1, 2]}, **DATA | {"replicates": 200})
    assert re.findall(r'methods.R", line (\d+)', str(failure.value)) == ["16", "13"]
    X, y, _ = failure.value.data
    assert y[0] - X[0] @ [1, 0, -2, 0] > 1.5


@needs_r
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("short", r"returned the shape \(3,\)"),
        ("gaps", "returned nan for `steps`"),
        ("model", "returned an object of class lm"),
        ("needy", r'R has no package no.such.package; install it with install.packages\("no'),
        ("leaving", "R ended with status 3"),
        ("laso", "methods.R has no laso; did you mean 'lasso'"),
    ],
)
def test_mistakes_are_named(name, message):
    with pytest.raises(BiasvarError, match=message):
        decompose(f"methods.R::{name}", **DATA)


def test_without_r_the_message_is_plain(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(StudyError, match="R is not installed"):
        decompose("methods.R::short", **DATA)


@needs_r
def test_a_file_must_be_allowed_and_only_what_a_function_reaches_is_in_its_key(tmp_path):
    def key(code, allow=("methods.R",)):
        (tmp_path / "methods.R").write_text(code, "utf-8")
        return (
            plan_run({"studies": [str(study)], "formats": [], "allow": allow})[0].study.pairs[0].key
        )

    method = {"kind": "methods.R::fragile", "params": {"k": 1}}
    study = save(tmp_path, small_study(methods={"mine": method}))
    with pytest.raises(StudyError, match=r"pass `--allow methods.R`"):
        key("file.create('ran')", allow=["other"])
    assert not (tmp_path / "ran").exists()
    assert key(CODE) == key(CODE.replace("1:3", "1:4")) != key(CODE.replace("too large", "big"))
