"""A study file to plain data that is known to run: every mistake is found here, before any job."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from biasvar.arrays import Spec
from biasvar.decomposition.schedule import Schedule, schedule
from biasvar.errors import StudyError, in_file, suggest, under
from biasvar.limits import within_limit
from biasvar.methods import BUILT_IN, make_method, method_class
from biasvar.methods.base import Method, Shape
from biasvar.methods.imports import check_allowed, modules_named
from biasvar.scenarios.build import build_scenario, evaluation_design
from biasvar.scenarios.scenario import Scenario
from biasvar.scenarios.streams import folds
from biasvar.study import schema
from biasvar.study.document import file_hash, read_document
from biasvar.study.grids import Copy, copies, grid_values
from biasvar.study.labels import TUNED, is_number, label, slug
from biasvar.study.schema import dump, known_keys, validate


def resolve_study(path: Path, replicates: int | None = None, allow: Sequence[str] = ()) -> Spec:
    """The study with `vary` expanded, defaults filled in, and a schedule for every pair."""
    with in_file(path):
        study = dump(validate(schema.Outline, read_document(path)))
        study["replicates"] = replicates or study["replicates"]
        study.setdefault("title", path.stem)
        folder = path.resolve().parent
        expanded = {part: list(_expanded(study, part)) for part in ("scenarios", "methods")}
        within_limit(
            len(expanded["scenarios"]) * len(expanded["methods"]), "pairs of scenario and method"
        )

        study["methods"], methods = {}, {}
        for copy in expanded["methods"]:
            with under("methods", copy.name):
                spec = resolve_method(copy.body, allow, folder)
                methods[copy.name] = make_method(spec)
            study["methods"][copy.name] = _entry(copy, spec)

        study["scenarios"], study["pairs"] = {}, []
        for copy in expanded["scenarios"]:
            with under("scenarios", copy.name):
                spec = resolve_scenario(copy.body, study["seed"], study["rng"], allow, folder)
                scenario = build_scenario(spec, rehearse=True)
                _check_truth(spec, scenario)
            study["scenarios"][copy.name] = _entry(copy, spec) | {
                "p": scenario.design.X.shape[1],
                "has_df": scenario.has_df,
            }
            for name, method in methods.items():
                try:
                    with under("methods", name):
                        split = check_pair(spec, scenario, study["methods"][name]["spec"], method)
                except StudyError as error:
                    error.cause += f" (in scenario {copy.name})"
                    raise
                study["pairs"].append({"scenario": copy.name, "method": name, "schedule": split})
    return study


def _expanded(study: Spec, part: str) -> Iterator[Copy]:
    seen = set()
    with under(part):
        for name, body in study[part].items():
            for copy in copies(name, body):
                if not copy.name.isprintable():
                    raise StudyError("a name must be printable text on one line", repr(copy.name))
                if copy.name in seen:
                    raise StudyError("two entries have this name", copy.name)
                seen.add(copy.name)
                within_limit(len(seen), "copies of a scenario or method")
                yield copy


def _entry(copy: Copy, spec: Spec) -> Spec:
    return {
        "base": copy.base,
        "varied": copy.varied,
        "slug": slug(copy.base, copy.varied),
        "spec": spec,
    }


def resolve_scenario(
    body: Spec, seed: int, rng: str, allow: Sequence[str] | None, folder: Path
) -> Spec:
    spec: Spec = dump(validate(schema.Scenario, body)) | {"seed": seed, "rng": rng}
    for key in ("design", "evaluate"):
        if spec.get(key, {}).get("kind") == "file":
            path = folder / Path(spec[key]["path"].replace("\\", "/")).expanduser()
            with under(key, "path"):
                spec[key] |= {"path": str(path), "sha256": file_hash(path)}
    if fitted := spec["signal"].get("fitted"):
        with under("signal.fitted"):
            model = {key: fitted.pop(key) for key in ("kind", "params")}
            fitted["model"] = resolve_method(model, allow, folder)
    return spec


def _check_truth(spec: Spec, scenario: Scenario) -> None:
    if fitted := spec["signal"].get("fitted"):
        with under("signal.fitted"):
            model, X = make_method(fitted["model"]), scenario.design.X
            if getattr(model, "relative", False):
                raise StudyError("a fitted truth needs an absolute λ", "params.relative")
            model.check(X)
            if not {"sd", "snr"} & spec["noise"].keys():
                _check_folds(model, scenario, min(10, len(X)))


def resolve_method(
    body: Spec, allow: Sequence[str] | None, folder: Path | None, regressor: Any = None
) -> Spec:
    """`values` are ascending where they are numbers, and `order` restores the written order.

    `allow` is None in Python, where the caller could import anything anyway.
    """
    method = validate(schema.Method, body)
    spec = method.model_dump(exclude={"grid", "params"}, exclude_none=True)
    grid, params = dict(body.get("grid", {})), dict(method.params)
    built_in = regressor is None and "." not in method.kind
    if built_in:
        spec["kind"] = method.kind.lower()
        if spec["kind"] not in BUILT_IN:
            hint = suggest(method.kind, BUILT_IN)
            raise StudyError(f"neither a built-in nor an import path; {hint}", "kind")
        # `relative` may stand beside the grid's parameter or inside its range.
        for holder in (grid, *(form for form in grid.values() if isinstance(form, dict))):
            if "relative" in holder:
                params["relative"] = holder["relative"]
        grid.pop("relative", None)
    if len(grid) > 1:
        raise StudyError("a grid has one parameter; put the others under `vary`", "grid")
    if method.tune and not grid:
        raise StudyError("needs a grid to choose from", "tune")
    for key in grid.keys() & params.keys():
        raise StudyError("is in both params and grid", f"params.{key}")

    if built_in:
        parameter, values, params = _built_in(method_class(spec["kind"]), grid, params)
    else:
        parameter, values = next(iter(grid), ""), [None]
        if grid:
            with under("grid", parameter):
                if isinstance(grid[parameter], dict) and grid[parameter].get("relative"):
                    raise StudyError("only the built-in lasso family takes this", "relative")
                values = grid_values(grid[parameter], parameter)
        spec |= _imports([body], allow, folder)
    if TUNED in map(label, values):
        raise StudyError(f"'{TUNED}' is kept for the tuned row", f"grid.{parameter}")
    ascending = sorted(values) if all(map(is_number, values)) else values
    place = {label(value): i for i, value in enumerate(ascending)}
    spec |= {"params": params, "parameter": parameter, "values": ascending}
    spec["order"] = [place[label(value)] for value in values]
    return spec if regressor is None else spec | {"kind": regressor}


def _built_in(cls: type[Method], grid: Spec, params: Spec) -> tuple[str, list[Any], Spec]:
    own = [field.name for field in fields(cls) if field.name not in ("parameter", "values")]
    with under("params"):
        known_keys(params, [*own, *cls.parameters])
    with under("grid"):
        known_keys(grid, cls.parameters)
    # One value may stand in params instead of a grid.
    given = [("grid", *item) for item in grid.items()]
    given += [("params", key, [params.pop(key)]) for key in cls.parameters if key in params]
    if len(given) != bool(cls.parameters):
        raise StudyError(f"needs one grid, of {' or '.join(cls.parameters)}", "grid")
    where, parameter, form = given[0] if given else ("", "", [None])
    with under(where, parameter):
        values = grid_values(form, parameter)
        if parameter and not all(map(is_number, values)):
            raise StudyError("the values must be numbers")
    try:
        method = validate(cls, {**params, "parameter": parameter, "values": values})
    except StudyError as error:
        error.key = (
            f"{where}.{parameter}" if error.key.startswith("values") else f"params.{error.key}"
        )
        raise
    return parameter, list(method.values), {name: getattr(method, name) for name in own}


def _imports(body: Any, allow: Sequence[str] | None, folder: Path | None) -> Spec:
    """The modules that a method imports, each of them allowed."""
    modules = sorted(set(modules_named(body)))
    if allow is not None:
        for module in modules:
            with under("kind"):
                check_allowed(module, allow)
        _refuse_caches(body)
    foreign = folder and any(module.partition(".")[0] != "sklearn" for module in modules)
    return {"modules": modules, **({"folder": str(folder)} if foreign else {})}


def _refuse_caches(node: Any) -> None:
    if isinstance(node, dict):
        for key, value in node.items():
            if key.rpartition("__")[2] == "memory" and value is not None:
                raise StudyError("a study may not set this: it writes and unpickles files", key)
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        _refuse_caches(child)


def check_pair(scenario_spec: Spec, scenario: Scenario, spec: Spec, method: Method) -> Schedule:
    """Refuse a method that cannot run on the scenario, or say how its work is split."""
    X, f, _ = scenario.design
    method.check(X)
    method.calibrated(X, f)
    if spec.get("tune", {}).get("by") == "cv":
        with under("tune.folds"):
            _check_folds(method, scenario, spec["tune"]["folds"])
    where = evaluation_design(scenario_spec)
    m = where.get("n", len(scenario.measured.f)) if where else 0
    split = schedule(
        method, spec, Shape(len(X), X.shape[1], m + len(X) * (not scenario.random)), scenario.random
    )
    within_limit(split.numbers, "numbers that one fit job holds")
    return split


def _check_folds(method: Method, scenario: Scenario, count: int) -> None:
    X = scenario.design.X
    if not 2 <= count <= len(X):
        raise StudyError(f"{count} folds do not go into {len(X)} points")
    try:
        # Only with one predictor can it matter which rows a fold has.
        for kept, _ in folds(scenario.seed, len(X), count)[: None if X.shape[1] == 1 else 1]:
            method.check(np.take(X, kept, axis=0))
    except StudyError as error:
        raise StudyError(f"with a fold held out, {error.cause}") from None
