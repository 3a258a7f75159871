from dataclasses import dataclass

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.base import Counts
from biasvar.methods.selection import Gram, Selection


@dataclass(frozen=True, kw_only=True)
class ForwardStepwise(Selection):
    """Minimises ‖y − Xβ‖² on a set of columns, each step adding the one that lowers it most."""

    parameters = ("steps",)

    values: Counts

    def check(self, X: Array) -> None:
        self.at_most(min(X.shape), f"the design is {len(X)} × {X.shape[1]}")

    def solve(self, gram: Gram, y: Array, out: Array) -> None:
        from biasvar.methods.kernels.stepwise import forward_paths

        forward_paths(*gram.shared, y.T @ gram.Z, gram.squares, np.array(self.values), out)
