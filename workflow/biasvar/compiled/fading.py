"""exp, for several numbers at a time. Without AVX-512, NumPy's takes them one by one."""

import math

import numpy as np

from biasvar.arrays import Array
from biasvar.compiled import kernel

LN2 = math.log(2)
HIGH, LOW = 0.693359375, -2.1219444005469058e-4  # ln 2 = HIGH + LOW, and k·HIGH is exact
SHIFT = 2.0**52 + 1023  # added to x, it leaves the exponent of 2^round(x) in the lowest bits
TAYLOR = tuple(1 / math.factorial(k) for k in range(13, -1, -1))


@kernel("(f8[::1], f8, f8, f8[::1])")
def fade(squares: Array, rate: float, floor: float, weights: Array) -> None:
    """exp(rate·square) = 2ᵏ·exp(r) with |r| ≤ ½·ln 2, or 0 below exp(floor). rate is negative."""
    for i in range(len(squares)):
        x = rate * squares[i]
        shifted = np.float64(x * (1 / LN2) + SHIFT)
        k = shifted - SHIFT
        r, series = x - k * HIGH - k * LOW, 0.0
        for term in TAYLOR:
            series = series * r + term
        power = np.int64(shifted.view(np.int64) << 52).view(np.float64)
        weights[i] = 0.0 if x < floor else series * power
