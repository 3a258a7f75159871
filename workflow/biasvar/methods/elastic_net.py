from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Interval

from biasvar.arrays import Array
from biasvar.methods.base import Cost, Learner, Shape, Task
from biasvar.methods.conditioning import column_norms
from biasvar.methods.lasso import Lasso
from biasvar.methods.ridge import Ridge
from biasvar.methods.selection import Gram

FLAT = 1e-8  # a curvature, as a share of ‖zⱼ‖², below which descent cannot place the optimum
STIFF = 1e-4  # the same, below which the dual magnifies rounding error beyond its tolerance
DEPENDENT = 1e-6  # an eigenvalue of the columns' correlations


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
            return super().solve_penalised(gram, y, lambdas, out)
        left = self.through_dual(gram, y, lambdas, out) if _suits_the_dual(gram, y) else len(out)
        if left:
            self.descend(gram, y, lambdas, left, out)

    def through_dual(self, gram: Gram, y: Array, lambdas: Array, out: Array) -> int:
        """Returns how many of the smallest λ are left to do."""
        l1, l2 = self.penalties(lambdas)
        if (stiff := int(np.count_nonzero(l2 <= STIFF * gram.norms.max() ** 2))) == len(l2):
            return stiff
        from biasvar.compiled.dual import dual_paths

        done = dual_paths(*gram.both_ways, y, column_norms(y), l1[stiff:], l2[stiff:], out[stiff:])
        return stiff if done else len(l2)

    def descend(self, gram: Gram, y: Array, lambdas: Array, count: int, out: Array) -> None:
        """At the first `count` values of λ."""
        from biasvar.compiled.descent import descend

        (l1, l2), flat = self.penalties(lambdas[:count]), 0
        while flat < count and _is_flat(gram, l2[flat]):
            flat += 1
        out[:flat] = 0
        # Replicates that descend together share their columns, of which a wide design has many.
        across = 8 if gram.is_wide else min(1 << (count - flat - 1).bit_length(), 8)
        doubtful = descend(*gram.problem(y), l1[flat:], l2[flat:], across, out[flat:])
        for r in range(len(doubtful)) if flat else doubtful.nonzero()[0].tolist():
            self.refine(gram, y, r, lambdas, count if doubtful[r] else flat, out)


def _suits_the_dual(gram: Gram, y: Array) -> bool:
    """It factors n × n matrices, for eight replicates at a time."""
    return gram.is_wide and len(y) <= 200 and y.shape[1] >= 4


def _is_flat(gram: Gram, l2: float) -> bool:
    """Whether the columns that are too large for the ridge term to hold are nearly dependent."""
    large = (gram.norms > (l2 / FLAT) ** 0.5).nonzero()[0]
    if not 1 < len(large) <= len(gram.Z):
        return len(large) > 1
    unit = gram.Z[:, large] / gram.norms[large]
    return bool(np.linalg.eigvalsh(unit.T @ unit)[0] < DEPENDENT)
