"""Coordinates in which fits are summed, and the way from them to fitted values.

Vectors in coordinates are columns: arrays (…, coordinates, columns).
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from biasvar.arrays import Array
from biasvar.batch import replicate_major
from biasvar.methods.fits import SPARSE, WIDE
from biasvar.methods.origin import Origin
from biasvar.sources.additive import RandomDesign
from biasvar.sources.base import KnownTruth
from biasvar.sources.designs import Population


def _lengths(columns: Array) -> Array:
    return np.einsum("vir,vir->vr", columns, columns)


class Frame(ABC):
    def __init__(self, source: KnownTruth, width: int) -> None:
        self._source, self.width = source, width
        self.sampled = source.sampled

    @abstractmethod
    def at_test(self, d: Array) -> Array:
        """Fitted values at the test points."""

    def block_at_test(self, d: Array) -> Array:
        """The same for one of many blocks (coordinates, replicates), which repay preparing."""
        return self.at_test(d)

    @abstractmethod
    def from_test(self, weights: Array) -> Array:
        """w for which d[: len(w)]ᵀw = (d at the test points)ᵀweights."""

    @abstractmethod
    def meeting(self, weights: Array) -> tuple[slice, Array]:
        """(s, w) for which d[s]ᵀw = (d at the training points)ᵀweights."""

    def whiten(self, d: Array) -> Array:
        """A vector whose squared length, over `size`, is the mean square of d."""
        return self.at_test(d)

    @property
    def size(self) -> int:
        return len(self._source.test.f)

    def error(self, fits: Array) -> tuple[Array, Array]:
        """e = fit − f as `whiten` would give it, and its whole squared length."""
        error = self.at_test(fits) - self._source.test.f[:, None]
        return error, (error.mT @ error)[..., 0]

    def squared_errors(self, fits: Array) -> Array:
        """The squared length that `error` gives, for each column: (rows, columns)."""
        return _lengths(self.at_test(fits) - self._source.test.f[:, None])

    def energy(self, d: Array, at_test: Array) -> Array:
        """‖whiten(d)‖² of each column."""
        return np.einsum("ir,ir->r", at_test, at_test)


class FittedValues(Frame):
    """The coordinates are the fitted values themselves."""

    def __init__(self, source: KnownTruth, test: slice, training: slice) -> None:
        super().__init__(source, max(test.stop, training.stop))
        self._test, self._training = test, training

    def at_test(self, d: Array) -> Array:
        return d[..., self._test, :]

    def from_test(self, weights: Array) -> Array:
        return np.pad(weights, (self._test.start, 0))

    def meeting(self, weights: Array) -> tuple[slice, Array]:
        return self._training, weights


class Basis(Frame):
    """Fitted values are Φ·coordinates, with a Φ for the test points and one for training."""

    def __init__(self, source: KnownTruth, test: Array, training: Array) -> None:
        super().__init__(source, test.shape[1])
        self._test, self._training = test, training

    def at_test(self, d: Array) -> Array:
        return self._test @ d

    def block_at_test(self, d: Array) -> Array:
        if self.width > WIDE and np.count_nonzero(d != 0) < SPARSE * d.size:
            from biasvar.compiled.sparse import sparse_product

            return sparse_product(replicate_major(d[None]), self._columns)[0].T
        return self.at_test(d)

    @cached_property
    def _columns(self) -> Array:
        return np.ascontiguousarray(self._test.T)

    def from_test(self, weights: Array) -> Array:
        return weights @ self._test

    def meeting(self, weights: Array) -> tuple[slice, Array]:
        return slice(None), self._training.T @ weights

    @cached_property
    def factors(self) -> tuple[Array, Array | None]:
        """Φ = QR with R upper triangular, and ‖Rd‖ = ‖whiten(d)‖. None stands for R = I."""
        Q, R = np.linalg.qr(self._test)
        return Q, R


class NarrowBasis(Basis):
    """With few coordinates, ‖Φd‖ = ‖Rd‖ spares the way through the points."""

    def whiten(self, d: Array) -> Array:
        R = self.factors[1]
        return d if R is None else R @ d

    def error(self, fits: Array) -> tuple[Array, Array]:
        error, square = super().error(fits)
        return self.factors[0].T @ error, square

    @cached_property
    def _signal(self) -> tuple[Array, float]:
        """Qᵀf, and the squared length of what no coordinates can reach."""
        Q, f = self.factors[0], self._source.test.f
        rest = f - Q @ (along := f @ Q)
        return along[:, None], float(rest @ rest)

    def squared_errors(self, fits: Array) -> Array:
        along, rest = self._signal
        return _lengths(self.whiten(fits) - along) + rest


class OrthonormalBasis(NarrowBasis):
    @cached_property
    def factors(self) -> tuple[Array, Array | None]:
        return self._test, None


class WholePopulation(Basis):
    """E (xᵀd + b)² = dᵀΣd + (μᵀd + b)²: a linear model's risk, with no points to sample.

    The coordinates are β and then the fit at the origin. Test points serve only `pointwise`.
    """

    size = 1

    def __init__(self, source: RandomDesign, origin: Origin) -> None:
        Frame.__init__(self, source, source.shape.p + 1)
        assert isinstance(source.population, Population)
        self._population, self._origin, self.sampled = source.population, origin, False
        self._mean = origin.taken_from(np.full((1, source.shape.p), source.population.mean))
        assert source.beta is not None
        level = 0 if origin.point is None else origin.point @ source.beta
        self._truth = np.append(source.beta, level)[:, None]

    @cached_property
    def _test(self) -> Array:  # type: ignore[override]
        return self._origin.basis(self._source.test.X)

    def at_test(self, d: Array) -> Array:
        # Without the column of ones, as a copy of a wide X takes longer than the product.
        return self._origin.taken_from(self._source.test.X) @ d[..., :-1, :] + d[..., -1:, :]

    def whiten(self, d: Array) -> Array:
        slopes = d[..., :-1, :]
        level = d[..., -1:, :] + self._mean @ slopes
        return np.concatenate([self._population.spread(slopes), level], axis=-2)

    def error(self, fits: Array) -> tuple[Array, Array]:
        error = self.whiten(fits - self._truth)
        return error, (error.mT @ error)[..., 0]

    def squared_errors(self, fits: Array) -> Array:
        return _lengths(self.whiten(fits - self._truth))

    def energy(self, d: Array, at_test: Array) -> Array:
        whitened = self.whiten(d)
        return np.einsum("ir,ir->r", whitened, whitened)


class NarrowPopulation(WholePopulation):
    """The same, whitened by a triangular R as the compiled sums want."""

    @cached_property
    def _R(self) -> Array:
        return np.linalg.qr(super().whiten(np.eye(self.width))).R

    @cached_property
    def factors(self) -> tuple[Array, Array | None]:
        return np.linalg.solve(self._R.T, self._test.T).T.astype(float), self._R

    def whiten(self, d: Array) -> Array:
        return self._R @ d
