"""`Normal.shaped`, bit for bit, in one pass."""

import numpy as np

from biasvar.arrays import Array
from biasvar.compiled import kernel


@kernel("(f8[:, :, ::1], f8, f8, f8[:, :, ::1])", fastmath=False)
def chain_columns(columns: Array, rho: float, fresh: float, X: Array) -> None:
    """xⱼ = ρ·xⱼ₋₁ + fresh·zⱼ, from z (count, p, n) into X (count, n, p)."""
    count, p, n = columns.shape
    for c in range(count):
        for j in range(1, p):
            for i in range(n):
                columns[c, j, i] = columns[c, j, i] * fresh + rho * columns[c, j - 1, i]
        for first in range(0, n - n % 4, 4):  # four rows share each line of the cache that is read
            for j in range(p):
                for i in range(4):
                    X[c, np.uint64(first + i), j] = columns[c, j, np.uint64(first + i)]
        for i in range(n - n % 4, n):
            for j in range(p):
                X[c, i, j] = columns[c, j, i]
