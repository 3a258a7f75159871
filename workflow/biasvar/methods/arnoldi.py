"""Orthonormal polynomials by Arnoldi's process, in the NumPy that Numba can also compile."""

import numpy as np

from biasvar.arrays import Array


def arnoldi(Q: Array, q: Array, x: Array, weights: Array) -> None:
    """Q[0] is along q, and each later row is x times the last, orthogonalised twice."""
    for k in range(len(Q)):
        for _ in range(2):
            q = q - (Q[:k] @ (weights * q)) @ Q[:k]
        Q[k] = q / np.sqrt(weights @ q**2)
        q = x * Q[k]
