"""Z = U·diag(d)·Vᵀ, without the directions that are rounding error."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from biasvar.arrays import Array, one_thread
from biasvar.methods.conditioning import check_cancellation, column_norms, rounding

if TYPE_CHECKING:
    from biasvar.methods.tridiagonal import Tridiagonal

# The Gram matrix is several times quicker than Z itself, and loses log₁₀ cond(ZᵀZ) digits.
GRAM_CONDITION = 1e4
PLAIN_CONDITION = 1e6  # an ordinary SVD loses log₁₀ cond(Z) digits
MANY_COLUMNS = 64  # with fewer, the eigenvectors take less time than importing SciPy's LAPACK


class SVD:
    """Each factor is worked out when first needed: a design that is used once needs few."""

    def __init__(self, Z: Array, centred: bool) -> None:
        self._Z, self._tall = Z, Z.shape[0] >= Z.shape[1]
        self._centred, self.columns = centred, Z.shape[1]

    @cached_property
    def _gram(self) -> Array:
        return self._Z.T @ self._Z if self._tall else self._Z @ self._Z.T

    @cached_property
    def _factors(self) -> tuple[Array | None, Array, Array]:
        Z, (squares, short) = self._Z, np.linalg.eigh(self._gram)
        if squares[0] > squares[-1] / GRAM_CONDITION > 1e-290:
            d, short = np.sqrt(squares[::-1]), short[:, ::-1].copy()
            return (None, d, short) if self._tall else (short, d, Z.T @ (short / d))
        norms = column_norms(Z)
        spread = norms.max() / norms[norms > 0].min(initial=np.inf)
        if not self._tall or spread <= GRAM_CONDITION:
            U, d, Vt = np.linalg.svd(Z, full_matrices=False)
            rank = np.count_nonzero(d > d[0] / PLAIN_CONDITION)
            # What is left out must be rounding error even to the smallest column.
            if rank >= self._fullest_rank or d[rank] * spread <= rounding(Z) * d[0]:
                return U[:, :rank], d[:rank], Vt[:rank].T
        from biasvar.methods.graded import graded_svd

        return graded_svd(Z, norms)

    def check(self, gains: Array | float) -> None:
        """Refuse fits that take these shares of each direction, if rounding would spoil them."""
        if len(self.d) and self.d[0] > PLAIN_CONDITION * self.d[-1]:
            check_cancellation(
                column_norms(self._Z)[:, None] * self.slopes * gains, self.rank_is_short
            )

    @property
    def rank_is_short(self) -> bool:
        return len(self.d) < self._fullest_rank

    @cached_property
    def _fullest_rank(self) -> int:
        return min(len(self._Z) - self._centred, int(self._Z.any(axis=0).sum()))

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

    def spared(self, y: Array, solve: Callable[["Tridiagonal"], Array | None]) -> Array | None:
        """What `solve` finds for one y without the factors, where that is quicker and safe."""
        if "_factors" in vars(self) or not self._tall or self.columns < MANY_COLUMNS:
            return None
        from biasvar.methods.tridiagonal import Tridiagonal

        with one_thread():  # again, as SciPy brings a BLAS of its own
            reduced = Tridiagonal(self._gram, y @ self._Z)
            return solve(reduced) if reduced.is_conditioned(GRAM_CONDITION) else None

    @cached_property
    def _inverse(self) -> Array | None:
        try:
            inverse: Array = np.linalg.inv(self._gram).astype(float, copy=False)
        except np.linalg.LinAlgError:
            return None
        size = _norm(self._gram)
        return inverse if 1e-290 < size < GRAM_CONDITION / _norm(inverse) else None

    def least_squares(self, y: Array) -> Array:
        """The minimum-norm β, a row per replicate."""
        if self._inverse is None:
            self.check(1.0)
            return self.along(y) @ self.slopes.T
        return y.T @ self._Z @ self._inverse if self._tall else y.T @ self._inverse @ self._Z


def _norm(A: Array) -> float:
    """‖A‖₁, which `np.linalg.norm` takes long to start on."""
    return np.abs(A).sum(axis=0).max()
