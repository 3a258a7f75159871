"""Populations of predictors, from which designs are drawn."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from biasvar.arrays import Array
from biasvar.streams import BLOCK, Stream, generator, normals, repays_a_kernel


class Random(Protocol):
    def random(self, size: int, /) -> Array: ...
    def standard_normal(self, size: int, /) -> Array: ...


@dataclass(frozen=True)
class Sampler(ABC):
    p: int

    @abstractmethod
    def fresh(self, seed: int, stream: Stream, n: int, replicates: range) -> Iterator[Array]:
        """The design of each replicate."""


@dataclass(frozen=True)
class Population(Sampler):
    """Independent rows, whose mean and covariance are known."""

    @abstractmethod
    def standard(self, rng: Random, size: int) -> Array:
        """Independent draws that `shaped` turns into predictors."""

    @abstractmethod
    def shaped(self, columns: Array) -> Array:
        """Designs (count, n, p) from standard columns (count, p, n), which it may overwrite."""

    @abstractmethod
    def spread(self, beta: Array) -> Array:
        """Aᵀβ for β (…, p, ·), where AAᵀ = Σ; so ‖Aᵀβ‖² = βᵀΣβ = Var xᵀβ."""

    @property
    @abstractmethod
    def mean(self) -> float:
        """Of each predictor."""

    def draw(self, rng: Random, n: int, count: int = 1) -> Array:
        """`count` designs, each filled by column as R's `matrix` does; (count, n, p)."""
        return self.shaped(self.standard(rng, count * n * self.p).reshape(count, self.p, n))

    def fresh(self, seed: int, stream: Stream, n: int, replicates: range) -> Iterator[Array]:
        cells = (n * self.p).bit_length()
        size = max(1, min(BLOCK, 2**20 >> cells))  # replicates that share a generator
        together = min(size, self._drawn_together(cells))
        for block in range(replicates.start // size, -(-replicates.stop // size)):
            rng = generator(seed, stream, block)
            for first in range(block * size, min((block + 1) * size, replicates.stop), together):
                drawn = self.draw(rng, n, together)
                yield from drawn[max(replicates.start - first, 0) : replicates.stop - first]

    def _drawn_together(self, cells: int) -> int:
        return max(1, 2**16 >> cells)  # few enough to stay in the cache


@dataclass(frozen=True)
class Normal(Population):
    """x ~ N(0, Σ) with Σᵢⱼ = ρ^|i−j|."""

    rho: float = 0.0

    @property
    def mean(self) -> float:
        return 0.0

    def standard(self, rng: Random, size: int) -> Array:
        if isinstance(rng, np.random.Generator):
            return normals(rng, size)
        return rng.standard_normal(size)

    def shaped(self, columns: Array) -> Array:
        """xⱼ = ρxⱼ₋₁ + √(1−ρ²)zⱼ, which is Az without the p×p matrix."""
        fresh = np.sqrt(1 - self.rho**2)
        if self.rho and repays_a_kernel(columns.size):
            from biasvar.compiled.chains import chain_columns

            X = np.empty(columns.mT.shape)
            chain_columns(np.ascontiguousarray(columns), self.rho, fresh, X)
            return X
        if self.rho:
            columns[:, 1:] *= fresh
            for j in range(1, self.p):
                columns[:, j] += self.rho * columns[:, j - 1]
        return np.ascontiguousarray(columns.mT)

    def spread(self, beta: Array) -> Array:
        sums, lag = beta.copy(), 1
        while lag < self.p and abs(weight := self.rho**lag) > 1e-18:
            sums[..., :-lag, :] += weight * sums[..., lag:, :]  # Σₖ ρᵏβⱼ₊ₖ, twice as far each time
            lag *= 2
        sums[..., 1:, :] *= np.sqrt(1 - self.rho**2)
        return sums

    def _drawn_together(self, cells: int) -> int:
        # Correlated columns cost a step each, however many designs take it.
        stepwise = self.rho and not repays_a_kernel(2**cells)
        return BLOCK if stepwise else super()._drawn_together(cells)


@dataclass(frozen=True)
class Uniform(Population):
    """Independent predictors, uniform on [low, high]."""

    low: float = 0.0
    high: float = 1.0

    @property
    def mean(self) -> float:
        return (self.low + self.high) / 2

    def standard(self, rng: Random, size: int) -> Array:
        return rng.random(size)

    def shaped(self, columns: Array) -> Array:
        return np.ascontiguousarray((self.low + (self.high - self.low) * columns).mT)

    def spread(self, beta: Array) -> Array:
        return beta * ((self.high - self.low) / np.sqrt(12))
