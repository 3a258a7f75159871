from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from biasvar.arrays import Array
from biasvar.methods.lasso import Lasso
from biasvar.methods.selection import Gram


@dataclass(frozen=True, kw_only=True)
class RelaxedLasso(Lasso):
    """γ·(the lasso at λ) + (1 − γ)·(least squares on the lasso's active set)."""

    gamma: Annotated[float, Interval(ge=0, le=1)] = 0.0

    def solve_penalised(self, gram: Gram, y: Array, lambdas: Array, out: Array) -> None:
        self.follow_paths(gram, y, lambdas, self.gamma, out)
