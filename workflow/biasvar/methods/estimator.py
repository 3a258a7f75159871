"""Any scikit-learn regressor as a method."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import ConvergenceWarning, FitFailedWarning

from biasvar.arrays import Array, Indices, Spec
from biasvar.errors import FitError, StudyError, suggest
from biasvar.methods.base import Cost, Learner, Method, Shape, Task
from biasvar.methods.imports import build, look_in
from biasvar.methods.stages import is_staged, staged_predictions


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
                model.set_params(**{self.parameter: build(value)})
            candidates.append(model.set_params(**dict.fromkeys(_named(model, "n_jobs"), 1)))
        return candidates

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
            slow = any(word in repr(type(part)) for part in _parts(model) for word in SLOW)
            return float(fits * (5e6 + 2e3 * n * p + 500 * m) * (20 if slow else 1))

        fitted = self.candidates[-1:] if self.staged else self.candidates
        return Cost(0, sum(map(one_fit, fitted)), 3e7 + 10 * (n + m) * p + min(n, 10_000) ** 2)

    def learner(self, task: Task) -> "Refits":
        return Refits(task, self)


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
        for v in [-1] if method.staged else range(len(fits)):
            candidate = method.candidates[v]
            unseeded = sorted(
                k for k, state in _named(candidate, "random_state").items() if state is None
            )
            for r, seed in enumerate(seeds.tolist()):
                with self._watched(v, r, seed):
                    model = clone(candidate)
                    if unseeded:
                        model.set_params(**{key: seed + i for i, key in enumerate(unseeded)})
                    # Copies, since an estimator may work in place.
                    model.fit(self._X.copy(), y[:, r].copy())
                    if method.staged:
                        fits[:, :, r] = staged_predictions(
                            model, self._points.copy(), method.values
                        )
                    else:
                        fits[v, :, r] = np.reshape(
                            model.predict(self._points.copy()), fits.shape[1]
                        )
                    if not np.isfinite(fits[v, :, r]).all():
                        raise ValueError("the predictions are not all finite")
        return fits

    @contextmanager
    def _watched(self, v: int, r: int, seed: int) -> Iterator[None]:
        """Seed what has no random_state of its own, and let no failure pass."""
        users_state = np.random.get_state()
        np.random.seed(seed)
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                yield
        except Exception as error:
            raise FitError(
                f"{type(error).__name__}: {error}", self._method.setting(v), r
            ) from error
        finally:
            np.random.set_state(users_state)
        for warning in caught or ():
            cause = str(warning.message).strip()
            if issubclass(warning.category, FitFailedWarning):
                raise FitError(cause, self._method.setting(v), r)
            if (
                issubclass(warning.category, ConvergenceWarning)
                and not self._method.keep_unconverged
            ):
                advice = "Give it more iterations, or accept such fits with `unconverged: keep`."
                raise FitError(f"it did not converge: {cause} {advice}", self._method.setting(v), r)
