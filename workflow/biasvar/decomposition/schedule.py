"""How replicates are split: blocks within parts within shards.

A block is fitted at once, a part is summed by one core, and a shard is one job and one file. All
three follow from the problem's size alone, so cores, timing and the number of replicates never
move a boundary, and the sums come out the same to the bit.
"""

import math
from typing import NamedTuple

from biasvar.arrays import Spec
from biasvar.decomposition.sums import GROUPS
from biasvar.methods.base import Method, Shape

OPERATIONS_PER_SECOND = 1e10
PART_SECONDS, SHARD_SECONDS = 0.5, 8
SHARDS_PER_SIZE = 16  # then shards double, so that files and jobs grow as log(replicates)


class Schedule(NamedTuple):
    block: int
    part: int
    shard: int  # the first ones
    seconds: float  # expected, for a replicate
    setup_seconds: float
    numbers: float  # held in memory by one core

    def shards(self, replicates: int) -> list[range]:
        shards: list[range] = []
        start = 0
        while start < replicates:
            size = self.shard << (len(shards) // SHARDS_PER_SIZE)
            shards.append(range(start, min(start + size, replicates)))
            start += size
        return shards

    def parts(self, shard: range) -> list[range]:
        return pieces(shard, self.part)


def pieces(replicates: range, size: int) -> list[range]:
    return [replicates[start : start + size] for start in range(0, len(replicates), size)]


def _power_of_two(amount: float, least: int, most: int) -> int:
    return min(max(2 ** math.floor(math.log2(max(amount, 1))), least), most)


def schedule(method: Method, spec: Spec, shape: Shape, random: bool) -> Schedule:
    """`shape.m` counts every point that is predicted at."""
    setup, each, numbers = method.cost(shape)
    n, p, m = shape
    rows, tune = len(method.values), spec.get("tune")
    fits = 1 + tune["folds"] if tune and tune["by"] == "cv" else 1
    each = fits * (each + random * setup) + 100 * n * (1 + random * p)
    seconds = spec.get("seconds") or each / OPERATIONS_PER_SECOND
    setup_seconds = fits * setup / OPERATIONS_PER_SECOND
    # Starting and merging a part should cost about a fiftieth of it.
    merging = rows * m * GROUPS * (min(p, m) if method.has_coefficients else 20)
    overhead = setup_seconds + 4 * merging / OPERATIONS_PER_SECOND
    longest = max(SHARD_SECONDS, 2 * overhead)
    shard = _power_of_two(longest / seconds, GROUPS, 2**18)
    part = _power_of_two(min(max(PART_SECONDS, 50 * overhead), longest) / seconds, 8, shard)

    # A block's arrays should fit the processor's cache, and all its rows a few megabytes.
    width = p + 1 if method.has_coefficients else m
    wide = method.has_coefficients and p > 256  # then large matrix products matter more
    block = min(
        _power_of_two((2**19 if wide else 2**15) / max(n, width), 64, 512),
        _power_of_two(2**23 / rows / width, 64, 1024),
        part,
    )
    by_noise = method.linear and not random and not tune
    held = (6 * max(n, m) + 4 * rows * width * (not by_noise)) * max(block, GROUPS) + 8 * rows * m
    return Schedule(
        block, part, shard, seconds, setup_seconds, numbers * (1 if random else fits) + held
    )
