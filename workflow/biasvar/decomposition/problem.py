"""One method on one scenario: the fits of any replicate, tuned ones included."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from biasvar.arrays import Array, Indices, Spec
from biasvar.errors import FitError
from biasvar.methods.base import Learner, Method, Task
from biasvar.methods.predictors import with_ones
from biasvar.scenarios.scenario import Scenario
from biasvar.scenarios.streams import folds


class Problem:
    """Fits are made at the m evaluation points and then, for df, at the training points.

    Without `evaluate` these are the same points, and a random design has no fixed ones.
    """

    def __init__(self, scenario: Scenario, method: Method, tune: Spec | None = None) -> None:
        self.scenario, self.tune = scenario, tune
        self.method = method.calibrated(scenario.design.X, scenario.design.f)
        self.n, self.m = len(scenario.design.f), len(scenario.measured.f)
        self.rows = len(method.values) + bool(tune)
        X = scenario.design.X
        new = scenario.evaluation.X if scenario.evaluation else X[:0]
        self.task = Task(X, new, not scenario.random, scenario.names)
        self.exact = method.linear and not scenario.random
        # A linear fit is S·f + S·σε, so the noise alone is put through it and nothing cancels.
        self.noise_only = self.exact and not tune
        self.in_coefficients = method.has_coefficients and not self.noise_only
        self.counts_nonzero = method.selects and not method.linear

    @cached_property
    def learner(self) -> Learner:
        """For the scenario's own design."""
        return self.method.learner(self.task)

    @cached_property
    def basis(self) -> Array | None:
        """What turns the results of `fits` into fitted values."""
        if self.noise_only:
            return self.learner.basis
        return with_ones(self.task.points) if self.in_coefficients else None

    def fits(self, replicates: range, noise: Array) -> Iterable[Array]:
        """For each grid value, and last for the tuned fit, a column per replicate."""
        scenario = self.scenario
        if self.noise_only:
            return self.learner.fit(scenario.design.sd[:, None] * noise)
        seeds = None if self.method.linear or self.method.selects else scenario.seeds(replicates)
        validation = None
        if self.tune and self.tune["by"] == "validation":
            validation = scenario.samples(replicates, scenario.noise(replicates, True), True)
        parts = []
        for i, (X, y) in enumerate(scenario.samples(replicates, noise)):
            own = None if seeds is None else seeds[i : i + y.shape[1]]
            try:
                parts.append(self._fit(X, y, own, next(validation) if validation else None))
            except FitError as error:
                error.replicate += replicates[i]
                raise
        if not scenario.random:
            return parts[0]
        return np.concatenate([part.transpose(0, 2, 1) for part in parts], axis=1).transpose(
            0, 2, 1
        )

    def _fit(
        self, X: Array, y: Array, seeds: Indices | None, validation: tuple[Array, Array] | None
    ) -> Array:
        random = self.scenario.random
        if random:
            new = self.task.new
            if validation and not self.in_coefficients:
                new = np.vstack([new, validation[0]])
            learner = self.method.learner(self.task._replace(X=X, new=new))
        else:
            learner = self.learner
        fits = (
            learner.coefficients(y) if self.in_coefficients else _stack(learner.predict(y, seeds))
        )
        if not self.tune:
            return fits
        if validation:
            X_held, y_held = validation
            held = _linear(X_held, fits) if self.in_coefficients else fits[:, -self.n :]
            errors = ((held - y_held) ** 2).sum(axis=1)
        else:
            errors = self._cross_validate(X, y, seeds)
        if not np.isfinite(errors).all():
            v, r = np.argwhere(~np.isfinite(errors))[0]
            raise FitError("the held-out error is not finite", self.method.setting(v), int(r))
        if random and not self.in_coefficients:
            fits = fits[:, : self.m]
        # Errors equal but for rounding are a tie, which goes to the earlier value.
        chosen = (errors <= errors.min(axis=0) * (1 + 1e-12)).argmax(axis=0)
        return np.concatenate([fits, fits[chosen, :, np.arange(y.shape[1])].T[None]])

    def _cross_validate(self, X: Array, y: Array, seeds: Indices | None) -> Array:
        """Σ (yᵢ − its fit without i's fold)², shape (values, replicates)."""
        learners = self._fold_learners(X) if self.scenario.random else self._fixed_fold_learners
        errors = np.zeros((len(self.method.values), y.shape[1]))
        for learner, (kept, out) in zip(learners, self._folds, strict=True):
            if self.scenario.random and self.in_coefficients:
                held = _linear(X[out], learner.coefficients(y[kept]))
            else:
                held = _stack(learner.predict(y[kept], seeds))
            errors += ((held - y[out]) ** 2).sum(axis=1)
        return errors

    @cached_property
    def _folds(self) -> list[tuple[Indices, Indices]]:
        assert self.tune
        return folds(self.scenario.seed, self.n, self.tune["folds"])

    @cached_property
    def _fixed_fold_learners(self) -> list[Learner]:
        return list(self._fold_learners(self.task.X))

    def _fold_learners(self, X: Array) -> Iterable[Learner]:
        tasks = (Task(X[kept], X[out], False, self.task.names) for kept, out in self._folds)
        return map(self.method.learner, tasks)


def _stack(fits: Iterable[Array]) -> Array:
    return fits if isinstance(fits, np.ndarray) else np.array(list(fits))


def _linear(X: Array, coefficients: Array) -> Array:
    """Xβ + intercept for every value and replicate, in one matrix product."""
    return np.tensordot(coefficients[:, :-1], X, (1, 1)).transpose(0, 2, 1) + coefficients[:, -1:]
