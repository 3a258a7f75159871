from dataclasses import dataclass

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.base import Counts
from biasvar.methods.selection import Gram, Selection


@dataclass(frozen=True, kw_only=True)
class ForwardStepwise(Selection):
    """Minimises ‖y − Xβ‖² on a set of columns, each step adding the one that lowers it most.

    Once no column helps, further steps change nothing, so one grid serves a sweep over p.
    """

    parameters = ("steps",)

    values: Counts

    def solve(self, gram: Gram, y: Array, out: Array) -> None:
        from biasvar.methods.kernels.stepwise import forward_paths

        forward_paths(*gram.problem(y), np.array(self.values), out)
