"""Cholesky updates of the Gram matrix G = XᵀX as columns enter and leave the active set A.

With G_AA = LLᵀ, the first k = |A| rows of T hold L⁻¹G_Aj in an inactive column j, and −L⁻¹ in
the active ones. One pass over T then updates everything that a path needs:

    fit[j] + μ·slope[j]  =  βⱼ if j is active, and xⱼᵀ(y − Xβ) if not,

where β solves G_AA·β = X_Aᵀy − μ·sign. So `fit` is least squares on A, and `sign` is 0 outside it.
These three are the rows FIT, SLOPE and SIGN of one array S. Only the first p columns are used.
"""

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.kernels import inner
from biasvar.methods.kernels.lanes import LANES, load, store, where
from biasvar.methods.kernels.products import combine, dot

DEPENDENT = 1e-12  # a column with less than this share of its square outside span(A) stays out
FIT, SLOPE, SIGN, OWN = range(4)  # rows from OWN on are the caller's
COLUMNS = np.arange(float(LANES))


@inner
def need_row(G: Array, known: Array, X: Array, j: int) -> None:
    """Fill row j of G. With many predictors only the rows that enter are ever worked out."""
    if not known[j]:
        p = G.shape[1]
        for i in range(0, p, LANES):
            store(G, (j, i), 0)
        combine(X, p, 0, len(X), X, j, G, j)
        for i in range(0, p, LANES):
            store(G, (j, i), 0 - load(G, (j, i)))
        known[j] = True


@inner
def start(S: Array, p: int, Xty: Array, r: int) -> None:
    """The empty active set, for replicate r."""
    for i in range(0, p, LANES):
        store(S, (FIT, i), load(Xty, (r, i)))
        store(S, (SLOPE, i), 0)
        store(S, (SIGN, i), 0)


@inner
def begin_row(S: Array, p: int, G: Array, j: int, out: Array, row: int) -> None:
    """Column j's row of T, before the earlier rows are taken off it."""
    for i in range(0, p, LANES):
        store(out, (row, i), where(load(S, (SIGN, i)) == 0, load(G, (j, i)), 0))


@inner
def enter(
    T: Array, S: Array, p: int, k: int, G: Array, j: int, sign: float, done: int = 0
) -> float:
    """Add column j. Returns the share of its square outside span(A), or 0 if it cannot enter.

    If `done` is not 0, T[k] is already begun and has that many rows taken off.
    """
    if done == 0:
        begin_row(S, p, G, j, T, k)
    combine(T, p, done, k, T, j, T, k)
    square = T[k, j]
    if square <= DEPENDENT * G[j, j] or k == len(T) - 1:
        return 0.0
    inverse = 1 / square
    scale, along, pull = np.sqrt(inverse), S[FIT, j] * inverse, (sign - S[SLOPE, j]) * inverse
    for r in range(k):
        T[r, j] = 0.0
    for i in range(0, p, LANES):
        # Column j is picked out by a mask: a store to it alone would stall the next load.
        own = load(COLUMNS, 0) == j - i
        row = where(own, -1, load(T, (k, i)))
        store(T, (k, i), scale * row)
        store(S, (FIT, i), where(own, 0, load(S, (FIT, i))) - along * row)
        store(S, (SLOPE, i), where(own, 0, load(S, (SLOPE, i))) + pull * row)
        store(S, (SIGN, i), where(own, sign, load(S, (SIGN, i))))
    return square / G[j, j]


@inner
def leave(T: Array, S: Array, p: int, k: int, G: Array, j: int) -> None:
    """Remove column j: a reflection of the rows gathers it into the last, which is dropped."""
    last = k - 1
    for i in range(0, p, LANES):
        store(T, (k, i), 0)
    combine(T, p, 0, k, T, j, T, k)
    square = -T[k, j]
    along, pull = S[FIT, j] / square, S[SLOPE, j] / square
    norm, sign = np.copysign(np.sqrt(square), T[last, j]), S[SIGN, j]
    scale = 1 / (square + norm * T[last, j])
    S[SIGN, j] = 0.0
    for i in range(0, p, LANES):
        row = load(T, (k, i))
        store(S, (FIT, i), load(S, (FIT, i)) + along * row)
        store(S, (SLOPE, i), load(S, (SLOPE, i)) + pull * row)
        store(T, (k, i), (norm * load(T, (last, i)) - row) * scale)
        store(T, (last, i), where(load(S, (SIGN, i)) == 0, 0, load(G, (j, i))))
    S[FIT, j], S[SLOPE, j] = along, sign + pull
    for r in range(last):
        w = T[r, j]
        for i in range(0, p, LANES):
            store(T, (r, i), load(T, (r, i)) - w * load(T, (k, i)))
        T[r, j] = -dot(T, r, T, last, p)
