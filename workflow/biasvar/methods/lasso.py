from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from biasvar.arrays import Array
from biasvar.errors import FitError, StudyError
from biasvar.methods.base import Penalties
from biasvar.methods.conditioning import EPS, column_norms
from biasvar.methods.predictors import standardized
from biasvar.methods.selection import Gram, Selection

ORTHOGONAL = 1e-6  # a smaller correlation of f with a column is taken for rounding in the data


@dataclass(frozen=True, kw_only=True)
class Lasso(Selection):
    """Minimises ‖y − Xβ‖² + λ‖β‖₁. scikit-learn's alpha and glmnet's lambda are λ/(2n)."""

    parameters = ("lambda",)

    values: Penalties
    relative: bool = False  # λ as a share of the smallest λ that zeroes the fit to f

    @property
    def l1_share(self) -> float:
        return 1.0

    @property
    def gammas(self) -> tuple[float, ...]:
        """The shares γ of the relaxed lasso. `values` holds the whole path once for each."""
        return (1.0,)

    def penalties(self, lambdas: Array) -> tuple[Array, Array]:
        """l1 and l2 of ½‖y − Xβ‖² + l1·‖β‖₁ + ½·l2·‖β‖², as the solvers have it."""
        return lambdas * self.l1_share / 2, lambdas * (1 - self.l1_share)

    @cached_property
    def _path(self) -> Array:
        return np.array(self.values[: len(self.values) // len(self.gammas)], float)

    def calibrated(self, X: Array, f: Array) -> Self:
        if not self.relative:
            return self
        self.check(X)
        if not (pull := self._largest_pull(self.predictors(X).Z, f)):
            raise StudyError(
                "f is uncorrelated with every predictor, so each λ of a relative grid would be 0; "
                "give absolute values of λ",
                "grid.relative",
            )
        return self._scaled(pull)

    def check(self, X: Array) -> None:
        super().check(X)
        if self.relative and not self.l1_share:
            raise StudyError("no λ zeroes the fit without an l1 penalty", "grid.relative")

    def _largest_pull(self, Z: Array, f: Array) -> float:
        """max |zⱼᵀf|, or 0 if f is orthogonal to every column."""
        centred = standardized(f[:, None], self.intercept, False).Z[:, 0]
        pulls, norms = np.abs(centred @ Z), column_norms(Z)
        pulls[pulls <= 4 * EPS * np.linalg.norm(f) * norms] = 0
        return pulls.max() * (pulls > ORTHOGONAL * np.linalg.norm(centred) * norms).any()

    def _scaled(self, pull: float) -> Self:
        largest = 2 * pull * (1 + 1e-13)  # rounded up, so that a share of 1 leaves nothing
        values = tuple(float(share * largest / self.l1_share) for share in self.values)
        return replace(self, values=values, relative=False)

    def solve(self, gram: Gram, y: Array, out: Array) -> None:
        if self.relative:  # with no f to go by, each sample's own y sets the scale
            for r in range(y.shape[1]):
                own = np.empty((len(out), 1, gram.width))
                scaled = self._scaled(self._largest_pull(gram.Z, y[:, r]) or 1)
                scaled.solve(gram, np.ascontiguousarray(y[:, r : r + 1]), own)
                out[:, r] = own[:, 0]
            return
        lambdas = self._path
        if unpenalised := int(lambdas[0] == 0):
            out[:: len(lambdas)] = 0
            out[:: len(lambdas), :, : gram.Z.shape[1]] = gram.svd.least_squares(y)
        self.solve_penalised(gram, y, lambdas[unpenalised:], out[unpenalised:])

    def solve_penalised(self, gram: Gram, y: Array, lambdas: Array, out: Array) -> None:
        from biasvar.compiled.homotopy import lasso_paths

        gammas, stride = np.array(self.gammas, float), len(self._path)
        doubtful = lasso_paths(*gram.problem(y), gram.probe, lambdas / 2, gammas, stride, out)
        for r in doubtful.nonzero()[0].tolist():
            self.refine(gram, y, r, lambdas, len(lambdas), out)
            for v in range(len(lambdas)) if gammas.min() < 1 else ():
                active = np.flatnonzero(beta := out[v, r].copy())
                refit = gram.active_set.least_squares(y[:, r] @ gram.compressed[0], active)
                out[v::stride, r] = 0
                blend = np.outer(gammas, beta[active]) + np.outer(1 - gammas, refit)
                out[v::stride, r][:, active] = blend

    def refine(self, gram: Gram, y: Array, r: int, lambdas: Array, count: int, out: Array) -> None:
        """Solve replicate r again at the first `count` values of λ, without the Gram matrix."""
        along, fits = y[:, r] @ gram.compressed[0], out[:, r, : gram.Z.shape[1]]
        l1, l2 = self.penalties(lambdas)
        for v in reversed(range(count)):
            starts = np.vstack([np.zeros(fits.shape[1]), fits[v : v + 2]])
            try:
                fits[v] = gram.active_set.solve(along, l1[v], l2[v], starts)
            except FitError as error:
                raise FitError(error.cause, self.setting(v - len(lambdas)), r) from None
