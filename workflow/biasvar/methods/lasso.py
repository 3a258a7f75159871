from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from biasvar.arrays import Array
from biasvar.errors import FitError, StudyError
from biasvar.methods.base import Penalties
from biasvar.methods.selection import Gram, Selection


@dataclass(frozen=True, kw_only=True)
class Lasso(Selection):
    """Minimises ‖y − Xβ‖² + λ‖β‖₁. scikit-learn's alpha and glmnet's lambda are λ/(2n)."""

    parameters = ("lambda",)

    values: Penalties
    relative: bool = False  # λ as a share of the smallest λ that zeroes the fit to f

    @property
    def l1_share(self) -> float:
        return 1.0

    def calibrated(self, X: Array, f: Array) -> Self:
        if not self.relative:
            return self
        largest = 2 * np.abs((f - f.mean() * self.intercept) @ self.predictors(X).Z).max()
        if not largest * self.l1_share:
            raise StudyError("no λ is the smallest to zero the fit to f here", "grid.relative")
        values = tuple(float(share * largest / self.l1_share) for share in self.values)
        return replace(self, values=values, relative=False)

    def solve(self, gram: Gram, y: Array, out: Array) -> None:
        unpenalised = self.values[0] == 0
        if unpenalised:
            out[0] = 0
            out[0, :, : gram.Z.shape[1]] = gram.svd.least_squares(y)
        self.solve_penalised(
            gram, y, np.array(self.values[unpenalised:], float), out[int(unpenalised) :]
        )

    def solve_penalised(self, gram: Gram, y: Array, lambdas: Array, out: Array) -> None:
        self.follow_paths(gram, y, lambdas, 1.0, out)

    def follow_paths(self, gram: Gram, y: Array, lambdas: Array, gamma: float, out: Array) -> None:
        from biasvar.methods.kernels.homotopy import lasso_paths

        def paths(y: Array, gamma: float, out: Array) -> Array:
            return lasso_paths(*gram.problem(y), lambdas / 2, gamma, out)

        # Nearly dependent columns cost the path digits, which descent restores.
        for r in np.flatnonzero(paths(y, gamma, out)).tolist():
            one, lasso = y[:, r : r + 1], np.empty((len(out), 1, out.shape[2]))
            paths(one, 1.0, lasso)
            self.descend(gram, one, lambdas, lasso, polish=True, first=r)
            out[:, r] = lasso[:, 0]
            for beta in out[:, r] if gamma < 1 else ():
                active = np.flatnonzero(beta)
                refit = np.linalg.lstsq(gram.Z[:, active], y[:, r])[0]
                beta[active] = gamma * beta[active] + (1 - gamma) * refit

    def descend(
        self, gram: Gram, y: Array, lambdas: Array, out: Array, polish: bool = False, first: int = 0
    ) -> None:
        from biasvar.methods.kernels.descent import descend

        l1, l2 = lambdas * self.l1_share / 2, lambdas * (1 - self.l1_share)
        v, r = descend(*gram.problem(y), l1, l2, polish, out)
        if v >= 0:
            raise FitError("the fit did not converge", self.setting(v - len(lambdas)), first + r)
