"""Each kind of study through each interface, as a new process, at n = 200 and at ten times that.

Python has one core. The other two have two, and also draw the usual figures and write the report.
"""

import json
import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from measuring import BIN, HERE, command, row
from workflow_runs import STUDIES, run_studies

REPLICATES = 200
PENALTIES = {"lambda": {"from": 0.5, "to": 200, "count": 20, "log": True}}
DEPTHS = {"max_depth": [2, 4, 8]}
NUMBERS = {"signal": {"formula": "x1 * x2 + x3"}, "noise": {"sd": 1}}
SPARSE = {"signal": {"coefficients": [2, 1, 1] + [0] * 9}, "noise": {"sd": 2}}
CLASSES = {"signal": {"formula": "x1 + x2 > 0"}, "outcome": "class"}
RANDOM = {"setting": "random"}
RULES = [{"by": rule} for rule in ("cv", "gcv", "bic")]
# name: scenario, method
FEATURES = {
    "table, lasso by CV": ({"response": "y"}, {"kind": "lasso", "grid": PENALTIES, "tune": RULES}),
    "table, forest": ({"response": "y"}, {"kind": "forest", "grid": {"n_estimators": [10, 30]}}),
    "table of classes, kNN": ({"response": "label"}, {"kind": "knn", "grid": {"k": [1, 5, 25]}}),
    "classes, tree": (CLASSES | RANDOM, {"kind": "tree", "grid": DEPTHS}),
    "classes, logistic regression": (
        CLASSES | {"loss": "log"},
        {"kind": "sklearn.linear_model.LogisticRegression"},
    ),
    "counts, boosting": (
        {"signal": {"formula": "exp(x1 / 2)"}, "outcome": "count", "loss": "squared"},
        {"kind": "boosting", "grid": {"n_estimators": [10, 30]}},
    ),
    "a crossed grid and three rules": (
        SPARSE | RANDOM,
        {"kind": "elastic_net", "grid": PENALTIES | {"l1_ratio": [0.3, 1]}, "tune": RULES},
    ),
    "measures": (
        SPARSE | RANDOM,
        {"kind": "lasso", "grid": PENALTIES, "measures": ["coefficients", "support"]},
    ),
    "draws and AR(1) noise": (
        NUMBERS | {"draws": 5, "noise": {"sd": 1, "rho": 0.6}},
        {"kind": "knn", "grid": {"k": [1, 5, 25]}},
    ),
    "a Python function": (
        SPARSE | RANDOM,
        {"kind": "own_method.thresholded_ridge", "grid": {"threshold": [0, 0.2, 0.5]}},
    ),
    "an R function": (NUMBERS, {"kind": "own_code.R::by_lm"}),
}


def write_table(path, seed, n):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n, 10))).add_prefix("x")
    table["region"] = rng.choice(list("abcde"), n)
    table["y"] = table.x0 * table.x1 + table.x2 + (table.region == "a") + rng.normal(size=n)
    table["label"] = np.where(table.x3 + rng.normal(size=n) > 0, "yes", "no")
    table.to_csv(path, index=False)


def in_python(scenario, method):
    """The call of `decompose` that does what the study does."""
    options = {key: value for key, value in method.items() if key != "kind"}
    if data := scenario.get("data"):
        given, options["y"] = f"pandas.read_csv({data['path']!r})", data["response"]
    else:
        options |= scenario | scenario.get("noise", {})
        given = f"{options.pop('design')}, {options.pop('signal')}, {options.pop('sd', None)}"
        options.pop("noise", None)
    call = f"decompose({method['kind']!r}, {given}, replicates={REPLICATES}, **{options})"
    return f"import pandas; from biasvar import decompose; {call}"


def through_each(scenario, method, name, seed):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for file in (STUDIES / "own_method.py", HERE / "own_code.R"):
            shutil.copy(file, folder)
        module = {"own_method.thresholded_ridge": "own_method", "own_code.R::by_lm": "own_code.R"}
        allow = module.get(method["kind"])
        for n in (200, 2000):
            if "response" in scenario:
                write_table(folder / "table.csv", seed, n)
                sized = {"data": scenario | {"path": "table.csv"}}
            else:
                sized = scenario | {"design": {"kind": "normal", "n": n, "p": 12}}
            study = {"seed": seed, "replicates": REPLICATES, "scenarios": {"s": sized}}
            study["methods"] = {"m": (own := dict(method))}
            study["measures"] = own.pop("measures", [])
            (path := folder / f"n{n}.yaml").write_text(json.dumps(study))
            python = partial(command, BIN / "python", "-c", in_python(sized, method), cwd=folder)
            line = [BIN / "biasvar", "run", path, "--cores", 2, *["--allow", allow] * bool(allow)]
            config = [f"studies={path}", *[f"allow={allow}"] * bool(allow)]
            if n == 200:
                python()  # compiles its kernels
            row(f"{name}, n {n}: Python", *python())
            row(f"{name}, n {n}: `biasvar run`", *command(*line, cwd=folder))
            row(f"{name}, n {n}: `snakemake`", *run_studies(folder, "out", *config))


GROUPS = {
    "features": lambda: [(name, partial(through_each, *own)) for name, own in FEATURES.items()]
}
