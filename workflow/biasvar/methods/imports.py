"""Objects named by import path. A study is data, so what it may import and call is narrow."""

import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

from biasvar.errors import StudyError, suggest, under


def is_object(node: Any) -> bool:
    """Whether `node` is `{kind, params}`."""
    return isinstance(node, dict) and isinstance(node.get("kind"), str) and "." in node["kind"]


def modules_named(node: Any) -> Iterator[str]:
    if is_object(node):
        yield node["kind"].rpartition(".")[0]
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from modules_named(child)


def check_allowed(module: str, allow: Sequence[str]) -> None:
    parts = module.split(".")
    if not all(part.isidentifier() for part in parts):
        raise StudyError(f"'{module}' is not the name of a module")
    if parts[0] == "sklearn":
        if any(part.startswith(("_", "test", "conftest", "externals")) for part in parts):
            raise StudyError(f"{module} is not one of scikit-learn's public modules")
    elif not any(module == allowed or module.startswith(f"{allowed}.") for allowed in allow):
        raise StudyError(
            f"importing {module} runs its code. If you trust it, pass `--allow {parts[0]}` or "
            "list it under `allow` in the config; a study cannot allow it for itself"
        )


def look_in(folder: str | None) -> None:
    """Let allowed modules lie beside the study. Last on the path, they hide nothing installed."""
    if folder and folder not in sys.path:
        sys.path.append(folder)


def build(node: Any) -> Any:
    """`node` with each `{kind, params}` in it made into its object."""
    if isinstance(node, list):
        return [build(item) for item in node]
    if not isinstance(node, dict):
        return node
    if not is_object(node):
        return {key: build(value) for key, value in node.items()}
    cls, params = _class(node["kind"]), node.get("params") or {}
    if node.keys() - {"kind", "params"} or not isinstance(params, dict):
        raise StudyError(f"write {node['kind']} as {{kind: …, params: {{…}}}}")
    arguments = {}
    for key, value in params.items():
        with under("params", key):
            arguments[key] = _argument(key, build(value))
    try:
        return cls(**arguments)
    except Exception as error:
        from inspect import signature

        known = signature(cls).parameters
        if unknown := sorted(arguments.keys() - known.keys()):
            raise StudyError(
                f"unknown key; {suggest(unknown[0], known)}", f"params.{unknown[0]}"
            ) from None
        raise StudyError(f"cannot build {cls.__name__}: {error}", "params") from None


def _argument(key: str, value: Any) -> Any:
    # YAML has no tuples, which scikit-learn wants for named steps and for ranges.
    if key in ("steps", "transformers", "transformer_list", "estimators") and isinstance(
        value, list
    ):
        return [tuple(item) if isinstance(item, list) else item for item in value]
    return tuple(value) if key.endswith("_range") and isinstance(value, list) else value


def _class(path: str) -> type:
    from sklearn.base import BaseEstimator
    from sklearn.gaussian_process.kernels import Kernel
    from sklearn.model_selection import BaseCrossValidator, BaseShuffleSplit, RepeatedKFold

    module_name, _, name = path.rpartition(".")
    try:
        module = import_module(module_name)
        cls = getattr(module, name, None)
    except Exception as error:
        raise StudyError(f"cannot import {module_name}: {error}", "kind") from None
    if cls is None:
        classes = [known for known in dir(module) if known[0].isupper()]
        raise StudyError(f"{module_name} has no {name}; {suggest(name, classes)}", "kind")
    kinds = (BaseEstimator, Kernel, BaseCrossValidator, BaseShuffleSplit, RepeatedKFold)
    if not (isinstance(cls, type) and issubclass(cls, kinds)):
        raise StudyError(
            f"{path} is not a scikit-learn estimator, kernel or splitter class", "kind"
        )
    return cls
