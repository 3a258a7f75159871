"""ZᵀZ = Q·T·Qᵀ with T tridiagonal: a fifth of the work of all eigenvectors, enough for one y."""

import numpy as np
from scipy.linalg import lapack

from biasvar.arrays import Array


class Tridiagonal:
    def __init__(self, gram: Array, Zty: Array) -> None:
        self._Zty = Zty
        packed, self._diagonal, self._beside, self._tau, _ = lapack.dsytrd(gram, lower=True)
        self._reflectors = np.asfortranarray(packed[1:, :-1])

    def is_conditioned(self, limit: float) -> bool:
        """Whether T is positive definite even without 1/limit of a bound on its norm."""
        least = (self._diagonal.max() + 2 * np.abs(self._beside).max()) / limit
        *_, failed = lapack.dpttrf(self._diagonal - least, self._beside)
        return bool(1e-140 < least < 1e140 and not failed)

    def _turned(self, rows: Array, transposed: str) -> Array:
        """Q, or Qᵀ, times each row, in place. Q leaves the first coordinate alone."""
        arguments = self._reflectors, self._tau, rows[:, 1:].T, len(rows)
        rows[:, 1:] = lapack.dormqr("L", transposed, *arguments)[0].T
        return rows

    def ridge(self, lambdas: Array) -> Array:
        """(ZᵀZ + λI)⁻¹Zᵀy for each λ, solved as the blocks of one system."""
        diagonal = (self._diagonal + lambdas[:, None]).ravel()
        beside = np.tile(np.append(self._beside, 0), len(lambdas))[:-1]
        along = np.tile(self._turned(self._Zty[None].copy(), "T")[0], len(lambdas))
        return self._turned(lapack.dptsv(diagonal, beside, along)[2].reshape(len(lambdas), -1), "N")

    def leading(self, count: int) -> Array | None:
        """vⱼ·vⱼᵀZᵀy/dⱼ² for the first `count` components, unless LAPACK does not converge."""
        p, (squares, unsettled) = len(self._Zty), lapack.dsterf(self._diagonal, self._beside)
        squares, block = squares[p - count :], np.ones(p, np.int32)
        V, failed = lapack.dstein(self._diagonal, self._beside, squares, block, p * block)
        if unsettled or failed:
            return None
        V = self._turned(V.T, "N")
        return (V * (V @ self._Zty / squares)[:, None])[::-1]
