"""Orthonormal polynomials by Arnoldi's process, in the NumPy that Numba can also compile."""

import numpy as np

from biasvar.arrays import Array


def arnoldi(Q: Array, q: Array, x: Array, weights: Array) -> float:
    """Q[0] is along q, and each later row is x times the last, orthogonalised twice.

    Returns the smallest share of its norm that a row kept: rounding error grows by the inverse.
    """
    kept = 1.0
    for k in range(len(Q)):
        along = Q[:k] @ (weights * q)
        q = q - along @ Q[:k]
        q = q - (Q[:k] @ (weights * q)) @ Q[:k]
        square = weights @ (q * q)
        kept = min(kept, float(square / (square + along @ along)))
        np.divide(q, np.sqrt(square), Q[k])  # an assignment takes Numba seconds to compile
        q = x * Q[k]
    return float(np.sqrt(kept))
