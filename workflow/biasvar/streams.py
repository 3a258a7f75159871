"""Random numbers addressed by seed, purpose and replicate, so that no order of work matters."""

import sys
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np

from biasvar.arrays import Array, Indices

BLOCK = 64  # replicates that share a generator


class Stream(IntEnum):
    NOISE = 1
    DESIGN = 2
    VALIDATION_NOISE = 3
    VALIDATION_DESIGN = 4
    EVALUATION = 5
    ESTIMATOR = 6
    FOLDS = 7
    TRUTH = 8
    HELD_OUT = 9
    SPLIT = 20
    MOMENTS = 20  # of what a user's function draws
    DRAWS = 30


def generator(seed: int, stream: Stream, block: int = 0) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence([seed, stream, block])))


def repays_a_kernel(count: int) -> bool:
    """The kernels that draw give NumPy's numbers faster, but seldom repay loading Numba."""
    return count >= 2**11 and "numba" in sys.modules


def normals(rng: np.random.Generator, count: int) -> Array:
    if not (repays_a_kernel(count) and isinstance(rng.bit_generator, np.random.SFC64)):
        return rng.standard_normal(count)
    from biasvar.compiled.normals import fill_normal

    state: Any = rng.bit_generator.state
    fill_normal(state["state"]["state"], drawn := np.empty(count))
    rng.bit_generator.state = state
    return drawn


def by_replicate(
    seed: int, stream: Stream, replicates: range, draw: Callable[[np.random.Generator], np.ndarray]
) -> np.ndarray:
    """The last axis of `draw` is a block of replicates; that of the result is `replicates`."""
    blocks = range(replicates.start // BLOCK, -(-replicates.stop // BLOCK))
    each = [draw(generator(seed, stream, block)) for block in blocks]
    drawn = np.concatenate(each, axis=-1) if len(each) > 1 else each[0]
    first = replicates.start % BLOCK
    return np.ascontiguousarray(drawn[..., first : first + len(replicates)])


def estimator_seeds(seed: int, replicates: range) -> Indices:
    return replicate_seeds(seed, Stream.ESTIMATOR, replicates)


def replicate_seeds(seed: int, stream: Stream, replicates: range) -> Indices:
    blocks = range(replicates.start // BLOCK, -(-replicates.stop // BLOCK))
    seeds = np.concatenate([_block_of_seeds(seed, stream, block) for block in blocks])
    return seeds[replicates.start % BLOCK :][: len(replicates)]


@lru_cache(maxsize=4)  # a random design asks for one replicate at a time
def _block_of_seeds(seed: int, stream: Stream, block: int) -> Indices:
    return generator(seed, stream, block).integers(2**31, size=BLOCK)


def fold_numbers(seed: int, n: int, count: int) -> Indices:
    """(n,) the fold of each unit, in one seeded partition."""
    return generator(seed, Stream.FOLDS).permutation(n) % count


def folds(seed: int, n: int, count: int) -> list[tuple[Indices, Indices]]:
    """The training and held-out rows of each fold of that partition."""
    fold = fold_numbers(seed, n, count)
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]
