from dataclasses import dataclass

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.base import Penalties
from biasvar.methods.spectral import Shrinkage
from biasvar.methods.svd import SVD


@dataclass(frozen=True, kw_only=True)
class Ridge(Shrinkage):
    """Minimises ‖y − Xβ‖² + λ‖β‖². scikit-learn's alpha is λ."""

    parameters = ("lambda",)

    values: Penalties

    def gains(self, d: Array) -> Array:
        return d**2 / (d**2 + np.array(self.values)[:, None])

    def slopes_once(self, svd: SVD, y: Array) -> Array | None:
        return svd.spared(y, lambda reduced: reduced.ridge(np.array(self.values, float)))
