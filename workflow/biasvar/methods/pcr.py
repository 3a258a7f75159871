from dataclasses import dataclass

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.base import Counts
from biasvar.methods.spectral import Shrinkage
from biasvar.methods.svd import SVD


@dataclass(frozen=True, kw_only=True)
class PrincipalComponents(Shrinkage):
    """Minimises ‖y − Xβ‖² over β in the span of the leading principal components."""

    parameters = ("components",)

    values: Counts

    def gains(self, d: Array) -> Array:
        return (np.arange(len(d)) < np.array(self.values)[:, None]).astype(float)

    def slopes_once(self, svd: SVD, y: Array) -> Array | None:
        if not 0 < (most := self.values[-1]) <= svd.columns / 2:
            return None
        terms = svd.spared(y, lambda reduced: reduced.leading(most))
        return None if terms is None else self.gains(np.ones(most)) @ terms

    def check(self, X: Array) -> None:
        super().check(X)
        self.at_most(min(X.shape), f"the design is {len(X)} × {X.shape[1]}")
