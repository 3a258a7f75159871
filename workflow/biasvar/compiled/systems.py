"""Solves (H + diag(shift))·x = b by Cholesky's method, in each lane on its own rows and columns.

L[a, b, lane] is the factor. Its diagonal holds 1/Lₐₐ, and 0 where the lane leaves column a out.
"""

from typing import Any

from biasvar.arrays import Array
from biasvar.compiled import inner
from biasvar.compiled.lanes import ROOMY, load, root, spread, store, where


@inner
def _entry(H: Array, a: int, b: int) -> Any:
    """For a ≥ b. With a third axis, each lane has an H of its own, and only that half of it."""
    if H.ndim == 2:
        return spread(H[b, a])
    return load(H, (a, b, 0))


@inner
def _column(L: Array, H: Array, shift: Array, a: int, b: int, sums: Any) -> None:
    """Rows a to a + 3 of column b, from their products with row b so far."""
    if b >= a:
        square = _entry(H, b, b) - sums[b - a] + load(shift, (b, 0))
        store(L, (b, b, 0), where(square > 0, 1 / root(square), 0))
    inverse = load(L, (b, b, 0))
    for i in range(4):
        if a + i != b:
            store(L, (a + i, b, 0), (_entry(H, a + i, b) - sums[i]) * inverse)


@inner
def _with_row(L: Array, a: int, b: int, first: int, sums: Any) -> Any:
    """Add the products of rows a to a + 3 with row b, over its columns from `first` to b."""
    s0, s1, s2, s3 = sums
    for c in range(first, b):
        u = load(L, (b, c, 0))
        s0, s1 = s0 + load(L, (a, c, 0)) * u, s1 + load(L, (a + 1, c, 0)) * u
        s2, s3 = s2 + load(L, (a + 2, c, 0)) * u, s3 + load(L, (a + 3, c, 0)) * u
    return s0, s1, s2, s3


@inner
def factor(L: Array, H: Array, k: int, shift: Array) -> None:
    """An infinite shift leaves a column out. Tiles of 4 × 2, or 4 × 1, are summed in registers."""
    for a in range(0, k, 4):
        for b in range(0, a + 4, 2):
            s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = spread(0)
            both = b if ROOMY else 0
            for c in range(both):
                u, v = load(L, (b, c, 0)), load(L, (b + 1, c, 0))
                x0, x1 = load(L, (a, c, 0)), load(L, (a + 1, c, 0))
                x2, x3 = load(L, (a + 2, c, 0)), load(L, (a + 3, c, 0))
                s0, s1, s2, s3 = s0 + x0 * u, s1 + x1 * u, s2 + x2 * u, s3 + x3 * u
                t0, t1, t2, t3 = t0 + x0 * v, t1 + x1 * v, t2 + x2 * v, t3 + x3 * v
            _column(L, H, shift, a, b, _with_row(L, a, b, both, (s0, s1, s2, s3)))
            _column(L, H, shift, a, b + 1, _with_row(L, a, b + 1, both, (t0, t1, t2, t3)))


@inner
def solve(L: Array, k: int, x: Array) -> None:
    """x holds b at first."""
    for a in range(k):
        even, odd = load(x, (a, 0)), spread(0)
        for b in range(a % 2, a, 2):
            even -= load(L, (a, b, 0)) * load(x, (b, 0))
            odd -= load(L, (a, b + 1, 0)) * load(x, (b + 1, 0))
        if a % 2:
            odd -= load(L, (a, 0, 0)) * load(x, (0, 0))
        store(x, (a, 0), (even + odd) * load(L, (a, a, 0)))
    for a in range(k - 1, -1, -1):
        known = load(x, (a, 0)) * load(L, (a, a, 0))
        store(x, (a, 0), known)
        for b in range(a):
            store(x, (b, 0), load(x, (b, 0)) - load(L, (a, b, 0)) * known)
