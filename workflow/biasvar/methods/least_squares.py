from dataclasses import dataclass

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.spectral import Shrinkage
from biasvar.methods.svd import SVD


@dataclass(frozen=True, kw_only=True)
class LeastSquares(Shrinkage):
    """Minimises ‖y − Xβ‖²; where many β do, the one of smallest norm."""

    def gains(self, d: Array) -> Array:
        return np.ones((1, len(d)))

    def slopes(self, svd: SVD, y: Array) -> Array:
        return svd.least_squares(y)[None]
