from dataclasses import dataclass

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.spectral import Shrinkage


@dataclass(frozen=True, kw_only=True)
class LeastSquares(Shrinkage):
    """Minimises ‖y − Xβ‖²; where many β do, the one of smallest norm."""

    def gains(self, d: Array) -> Array:
        return np.ones((1, len(d)))
