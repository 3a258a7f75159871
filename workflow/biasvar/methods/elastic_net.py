from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from biasvar.arrays import Array
from biasvar.methods.base import Cost, Learner, Shape, Task
from biasvar.methods.lasso import Lasso
from biasvar.methods.ridge import Ridge
from biasvar.methods.selection import Gram


@dataclass(frozen=True, kw_only=True)
class ElasticNet(Lasso):
    """Minimises ‖y − Xβ‖² + λ·(a‖β‖₁ + (1 − a)‖β‖²), with a = `l1_ratio`."""

    l1_ratio: Annotated[float, Interval(ge=0, le=1)] = 0.5

    @property
    def l1_share(self) -> float:
        return self.l1_ratio

    @property
    def linear(self) -> bool:
        return self.l1_ratio == 0

    def learner(self, task: Task) -> Learner:
        if not self.linear:
            return super().learner(task)
        ridge = Ridge(values=self.values, intercept=self.intercept, standardize=self.standardize)
        return ridge.learner(task)

    def cost(self, shape: Shape) -> Cost:
        cost = super().cost(shape)
        factors = 6 * min(shape.p, 4 * shape.n) ** 2  # eight triangles, and their Gram matrix
        return Cost(cost.setup, 4 * cost.replicate, cost.numbers + factors)

    def solve_penalised(self, gram: Gram, y: Array, lambdas: Array, out: Array) -> None:
        # The ridge term changes with λ, so the path is piecewise linear only without it.
        if self.l1_ratio == 1:
            super().solve_penalised(gram, y, lambdas, out)
        else:
            self.descend(gram, y, lambdas, out)
