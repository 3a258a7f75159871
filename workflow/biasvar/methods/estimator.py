"""Any scikit-learn regressor as a method."""

import warnings
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import ConvergenceWarning, FitFailedWarning

from biasvar.arrays import Array, Indices, Spec
from biasvar.errors import FitError, StudyError, suggest
from biasvar.methods.base import Cost, Learner, Method, Shape, Task
from biasvar.methods.imports import build, look_in
from biasvar.methods.stages import is_staged, staged_predictions


def require_clonable(regressor: Any) -> None:
    try:
        clone(regressor)
    except (AttributeError, RuntimeError, TypeError) as error:
        raise StudyError(
            f"{type(regressor).__name__} cannot be cloned ({error}); __init__ must store each "
            "argument, unchanged, under its own name",
            "kind",
        ) from None


@dataclass(frozen=True, kw_only=True)
class Estimator(Method):
    """f̂ = clone(regressor).fit(X, y).predict, afresh for each replicate and grid value."""

    regressor: Any
    keep_unconverged: bool = False

    @classmethod
    def from_spec(cls, spec: Spec) -> Self:
        regressor, values = spec["kind"], spec["values"]
        if isinstance(regressor, str):
            look_in(spec.get("folder"))
            regressor = build({"kind": regressor, "params": spec["params"]})
        if not (isinstance(regressor, BaseEstimator) and _is_regressor(regressor)):
            raise StudyError(f"{type(regressor).__name__} is not a scikit-learn regressor", "kind")
        require_clonable(regressor)
        return cls(
            parameter=spec["parameter"],
            values=tuple(values),
            regressor=regressor,
            keep_unconverged=spec.get("unconverged") == "keep",
        )

    @property
    def linear(self) -> bool:
        return False

    @cached_property
    def candidates(self) -> list[Any]:
        """The regressor at each grid value, held to one thread so that its sums have one order."""
        known = self.regressor.get_params()
        if self.parameter and self.parameter not in known:
            hint = suggest(self.parameter, known)
            raise StudyError(f"unknown parameter; {hint}", f"grid.{self.parameter}")
        candidates = []
        for value in self.values:
            model = clone(self.regressor)
            if self.parameter:
                require_clonable(model.set_params(**{self.parameter: build(value)}))
            candidates.append(model.set_params(**dict.fromkeys(_named(model, "n_jobs"), 1)))
        return candidates

    @cached_property
    def unseeded(self) -> list[list[str]]:
        """For each candidate, the random_state parameters that the user left unset."""
        states = (_named(model, "random_state") for model in self.candidates)
        return [sorted(key for key, state in own.items() if state is None) for own in states]

    @cached_property
    def simple(self) -> bool:
        """Whether it is scikit-learn's own and nests no other, so that `check` has seen it all."""
        own = type(self.regressor).__module__.startswith("sklearn.")
        return own and all(len(_parts(model)) == 1 for model in self.candidates)

    @cached_property
    def staged(self) -> bool:
        return is_staged(self.regressor, self.parameter, self.values)

    def check(self, X: Array) -> None:
        for model in self.candidates:
            for part in _parts(model):
                try:
                    # Private, but the only way to hear of a bad parameter without fitting.
                    if type(part).__module__.startswith("sklearn.") and hasattr(
                        part, "_parameter_constraints"
                    ):
                        part._validate_params()
                except ValueError as error:
                    named = f"'{self.parameter.rpartition('__')[2]}'" in str(error)
                    raise StudyError(
                        str(error), f"grid.{self.parameter}" if named else "params"
                    ) from None

    def cost(self, shape: Shape) -> Cost:
        n, p, m = shape

        def one_fit(model: Any) -> float:
            sizes = [*_named(model, "n_estimators").values(), *_named(model, "cv").values()]
            fits = np.prod([size if isinstance(size, int) else 5 for size in sizes], dtype=float)
            kinds = " ".join(repr(type(part)) for part in _parts(model))
            pairs = 300 * n * n * any(word in kinds for word in PAIRWISE)
            slow = any(word in kinds for word in SLOW)
            return float(fits * (5e6 + 2e3 * n * p + 500 * m + pairs) * (20 if slow else 1))

        fitted = self.candidates[-1:] if self.staged else self.candidates
        return Cost(0, sum(map(one_fit, fitted)), 3e7 + 10 * (n + m) * p + min(n, 10_000) ** 2)

    def learner(self, task: Task) -> "Refits":
        return Refits(task, self)


PAIRWISE = (".SVR", ".NuSVR", "kernel_ridge", "gaussian_process")
SLOW = ("neural_network", "gaussian_process", "HistGradientBoosting", "SearchCV")


def _is_regressor(model: Any) -> bool:
    try:
        return bool(is_regressor(model))
    except Exception:  # as from a pipeline whose steps are malformed
        return False


def _parts(model: Any) -> list[Any]:
    return [
        part for part in (model, *model.get_params().values()) if isinstance(part, BaseEstimator)
    ]


def _named(model: Any, name: str) -> dict[str, Any]:
    """The parameters called `name`, at any depth."""
    return {k: v for k, v in model.get_params().items() if k.rpartition("__")[2] == name}


class Refits(Learner):
    def __init__(self, task: Task, method: Estimator) -> None:
        self._method = method
        self._X: Any = task.X
        self._points: Any = task.points
        # DataFrames slow every fit, so they go only to estimators that may ask for names.
        if task.names and any(
            isinstance(part, ColumnTransformer) or not type(part).__module__.startswith("sklearn.")
            for part in _parts(method.regressor)
        ):
            import pandas as pd

            self._X, self._points = (
                pd.DataFrame(X, columns=task.names) for X in (task.X, task.points)
            )

    def fit(self, y: Array, seeds: Indices | None = None) -> Array:
        assert seeds is not None
        method = self._method
        fits = np.empty((len(method.values), len(self._points), y.shape[1]))
        users_state = np.random.get_state()
        try:
            with (
                warnings.catch_warnings(record=True, action="always") as caught,
                config_context(skip_parameter_validation=method.simple),
            ):
                for v, r in product([-1] if method.staged else range(len(fits)), range(len(seeds))):
                    try:
                        fits[slice(None) if method.staged else v, :, r] = self._one(
                            v, y[:, r], int(seeds[r])
                        )
                    except Exception as error:
                        raise FitError(
                            f"{type(error).__name__}: {error}", method.setting(v), r
                        ) from error
                    while caught:
                        if cause := self._failure(caught.pop()):
                            raise FitError(cause, method.setting(v), r)
        finally:
            np.random.set_state(users_state)
        return fits

    def _one(self, v: int, y: Array, seed: int) -> Array:
        method = self._method
        model = deepcopy(method.candidates[v])  # as `clone`, of what is unfitted, but quicker
        for i, key in enumerate(method.unseeded[v]):
            if method.simple:
                model.random_state = seed
            else:
                model.set_params(**{key: seed + i})
        np.random.seed(seed)  # for what has no random_state of its own
        # Copies, since an estimator may work in place.
        model.fit(self._X.copy(), y.copy())
        points = self._points.copy()
        if method.staged:
            fit = staged_predictions(model, points, method.values)
        else:
            fit = np.reshape(model.predict(points), len(points))
        if not np.isfinite(fit).all():
            raise ValueError("the predictions are not all finite")
        return fit

    def _failure(self, warning: warnings.WarningMessage) -> str:
        cause = str(warning.message).strip()
        if issubclass(warning.category, ConvergenceWarning) and not self._method.keep_unconverged:
            advice = "Give it more iterations, or accept such fits with `unconverged: keep`."
            return f"it did not converge: {cause} {advice}"
        return cause if issubclass(warning.category, FitFailedWarning) else ""
