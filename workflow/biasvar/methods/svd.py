"""Z = U·diag(d)·Vᵀ, without the directions that are rounding error."""

from functools import cached_property

import numpy as np

from biasvar.arrays import Array, one_thread

# The Gram matrix is several times quicker than Z itself, and loses log₁₀ cond(ZᵀZ) digits.
GRAM_CONDITION = 1e4


def _graded(Z: Array, norms: Array) -> tuple[Array, Array, Array]:
    """Jacobi's method, which loses nothing to columns in very different units."""
    from scipy.linalg.lapack import dgejsv

    with one_thread():  # again, for SciPy's BLAS
        d, U, V, scales, *_ = dgejsv(Z, joba=0, jobu=0, jobv=0)
    rank = np.linalg.matrix_rank(Z[:, norms > 0] / norms[norms > 0])
    return np.ascontiguousarray(U[:, :rank]), d[:rank] * scales[0] / scales[1], V[:, :rank]


class SVD:
    """Each factor is worked out when first needed: a design that is used once needs few."""

    def __init__(self, Z: Array) -> None:
        self._Z, self._tall = Z, Z.shape[0] >= Z.shape[1]

    @cached_property
    def _gram(self) -> Array:
        return self._Z.T @ self._Z if self._tall else self._Z @ self._Z.T

    @cached_property
    def _factors(self) -> tuple[Array | None, Array, Array]:
        Z, (squares, short) = self._Z, np.linalg.eigh(self._gram)
        if squares[0] > squares[-1] / GRAM_CONDITION > 1e-290:
            d, short = np.sqrt(squares[::-1]), short[:, ::-1].copy()
            return (None, d, short) if self._tall else (short, d, Z.T @ (short / d))
        norms = np.linalg.norm(Z, axis=0)
        if self._tall and norms.max() > GRAM_CONDITION * norms[norms > 0].min(initial=np.inf):
            return _graded(Z, norms)
        U, d, Vt = np.linalg.svd(Z, full_matrices=False)
        rank = np.count_nonzero(d > np.finfo(float).eps * max(Z.shape) * d[0])
        return U[:, :rank], d[:rank], Vt[:rank].T

    @property
    def d(self) -> Array:
        """The singular values, in descending order."""
        return self._factors[1]

    @cached_property
    def slopes(self) -> Array:
        """V/d: the β that fits each column of U."""
        return self._factors[2] / self.d

    def directions(self) -> Array:
        """U."""
        return self._Z @ self.slopes if (U := self._factors[0]) is None else U

    def along(self, y: Array) -> Array:
        """yᵀU, a row per replicate."""
        return y.T @ self._Z @ self.slopes if (U := self._factors[0]) is None else y.T @ U

    @cached_property
    def _inverse(self) -> Array | None:
        try:
            inverse: Array = np.linalg.inv(self._gram).astype(float, copy=False)
        except np.linalg.LinAlgError:
            return None
        size = np.linalg.norm(self._gram, 1)
        return inverse if 1e-290 < size < GRAM_CONDITION / np.linalg.norm(inverse, 1) else None

    def least_squares(self, y: Array) -> Array:
        """The minimum-norm β, a row per replicate."""
        if self._inverse is None:
            return self.along(y) @ self.slopes.T
        return y.T @ self._Z @ self._inverse if self._tall else y.T @ self._inverse @ self._Z
