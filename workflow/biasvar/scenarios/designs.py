"""Designs that are drawn: their samples and their population."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

import numpy as np

from biasvar.arrays import Array, Spec
from biasvar.scenarios.streams import BLOCK, Stream, generator, normals

DRAWN = ("normal", "uniform")


class Source(Protocol):
    def random(self, size: int, /) -> Array: ...
    def standard_normal(self, size: int, /) -> Array: ...


def draw(design: Spec, rng: Source, count: int = 1) -> Array:
    """`count` designs, each filled by column as R's `matrix` does; shape (count, n, p)."""
    n, p = design["n"], design["p"]
    law = rng.standard_normal if design["kind"] == "normal" else rng.random
    if design["kind"] == "normal" and isinstance(rng, np.random.Generator):
        law = partial(normals, rng)
    return _shaped(design, law(count * n * p).reshape(count, p, n))


def _shaped(design: Spec, columns: Array) -> Array:
    if design["kind"] == "uniform":
        columns = design["low"] + (design["high"] - design["low"]) * columns
    elif rho := design["rho"]:
        # xⱼ = ρxⱼ₋₁ + √(1−ρ²)zⱼ is Z·chol(Σ) without the p×p matrix.
        columns[:, 1:] *= np.sqrt(1 - rho**2)
        for j in range(1, design["p"]):
            columns[:, j] += rho * columns[:, j - 1]
    return np.ascontiguousarray(columns.transpose(0, 2, 1))


def fresh_designs(design: Spec, seed: int, stream: Stream, replicates: range) -> Iterator[Array]:
    """The design of each replicate."""
    cells = (design["n"] * design["p"]).bit_length()
    size = max(1, min(BLOCK, 2**20 >> cells))  # replicates that share a generator
    # Small batches stay in the cache, but correlated columns cost a step each, per batch.
    batch = size if design.get("rho") else max(1, min(size, 2**16 >> cells))
    for block in range(replicates.start // size, -(-replicates.stop // size)):
        rng = generator(seed, stream, block)
        for first in range(block * size, min((block + 1) * size, replicates.stop), batch):
            yield from draw(design, rng, batch)[
                max(replicates.start - first, 0) : replicates.stop - first
            ]


def linear_variance(design: Spec, beta: Array) -> float:
    """βᵀΣβ."""
    if design["kind"] == "uniform":
        return float((design["high"] - design["low"]) ** 2 / 12 * beta @ beta)
    lagged = np.correlate(beta, beta, "full")
    return float(lagged @ design["rho"] ** np.abs(np.arange(1 - len(beta), len(beta))))


def population_variance(design: Spec, signal: Callable[[Array], Array]) -> float:
    """Var f(x), integrated over 2¹⁸ Sobol' points."""
    from scipy.stats import norm, qmc

    sobol = qmc.Sobol(design["p"], rng=0)
    values = []
    for _ in range(2**6):
        shares = sobol.random(2**12).T[None] + 2.0**-31  # the middle of each cell, never 0
        columns = norm.ppf(shares) if design["kind"] == "normal" else shares
        values.append(signal(_shaped(design, columns)[0]))
    return float(np.var(values))
