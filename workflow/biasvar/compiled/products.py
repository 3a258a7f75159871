"""Products of padded arrays, too small or too entangled for a call to BLAS."""

from typing import Any

import numpy as np

from biasvar.arrays import Array
from biasvar.compiled import inner
from biasvar.compiled.lanes import LANES, ROOMY, load, spread, store, total


@inner
def dot(u: Array, i: int, v: Array, j: int, p: int) -> float:
    """Row i of u times row j of v."""
    even, odd = spread(0), spread(0)
    for c in range(0, p - LANES, 2 * LANES):
        even += load(u, (i, c)) * load(v, (j, c))
        odd += load(u, (i, c + LANES)) * load(v, (j, c + LANES))
    if p // LANES % 2:
        even += load(u, (i, p - LANES)) * load(v, (j, p - LANES))
    return total(even + odd)


@inner
def combine(
    T: Array, p: int, first: int, last: int, weights: Array, j: int, out: Array, row: int
) -> None:
    """out[row] −= Σᵣ weights[r, j]·T[r] over first ≤ r < last."""
    blocks = (last - first + 15) // 16  # few enough rows at a time for the prefetcher to follow
    for block in range(blocks):
        # Passes go up and down in turn, so each starts on the rows that are still in the cache.
        start = first + 16 * (blocks - 1 - block if last % 2 else block)
        stop = min(start + 16, last)
        for i in range(0, p - 24, 32):
            a, b = load(out, (row, i)), load(out, (row, i + 8))
            c, d = load(out, (row, i + 16)), load(out, (row, i + 24))
            for r in range(np.uint64(start), np.uint64(stop)):
                w, s = weights[r, j], np.int64(r)
                a, b = a - w * load(T, (s, i)), b - w * load(T, (s, i + 8))
                c, d = c - w * load(T, (s, i + 16)), d - w * load(T, (s, i + 24))
            store(out, (row, i), a)
            store(out, (row, i + 8), b)
            store(out, (row, i + 16), c)
            store(out, (row, i + 24), d)
        for i in range(p - p % 32, p, LANES):
            a = load(out, (row, i))
            for r in range(start, stop):
                a -= weights[r, j] * load(T, (r, i))
            store(out, (row, i), a)


@inner
def _half_product(A: Array, i: int, B: Array, j: int, first: int, last: int) -> Any:
    a = b = c = d = spread(0)
    for k in range(max(first, 0), last):
        row, n = load(B, (k, j)), max(i, 0)
        a, b = a + A[k, n] * row, b + A[k, n + 1] * row
        c, d = c + A[k, n + 2] * row, d + A[k, n + 3] * row
    return a, b, c, d


@inner
def product(A: Array, i: int, B: Array, j: int, first: int, last: int) -> Any:
    """The eight rows of Σₖ A[k, i:i+8]ᵀ·B[k, j:j+8] over first ≤ k < last, summed in registers."""
    if not ROOMY:
        return _half_product(A, i, B, j, first, last) + _half_product(A, i + 4, B, j, first, last)
    a = b = c = d = e = f = g = h = spread(0)
    for k in range(max(first, 0), last):
        row, n = load(B, (k, j)), max(i, 0)  # max tells the compiler that no index wraps round
        a, b = a + A[k, n] * row, b + A[k, n + 1] * row
        c, d = c + A[k, n + 2] * row, d + A[k, n + 3] * row
        e, f = e + A[k, n + 4] * row, f + A[k, n + 5] * row
        g, h = g + A[k, n + 6] * row, h + A[k, n + 7] * row
    return a, b, c, d, e, f, g, h


@inner
def add_product(out: Array, i: int, j: int, A: Array, B: Array, first: int, last: int) -> None:
    """The 8×8 block of `out` at (i, j) gains that product."""
    rows = product(A, i, B, j, first, last)
    for offset in range(LANES):
        store(out, (i + offset, j), load(out, (i + offset, j)) + rows[offset])
