"""Cholesky updates of the Gram matrix G = XᵀX as columns enter and leave the active set A.

With G_AA = LLᵀ, the first k = |A| rows of T hold L⁻¹G_Aj in an inactive column j, and −L⁻¹ in
the active ones. One pass over T then updates everything that a path needs:

    fit[j] + μ·slope[j]  =  βⱼ if j is active, and xⱼᵀ(y − Xβ) if not,

where β solves G_AA·β = X_Aᵀy − μ·sign. So `fit` is least squares on A. `sign` is 0 outside A.
"""

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.kernels import inner, summing

DEPENDENT = 1e-12  # a column with less than this share of its square outside span(A) stays out


@summing
def dot(u: Array, i: int, v: Array, j: int) -> float:
    """Row i of u times row j of v."""
    total = 0.0
    for c in range(u.shape[1]):
        total += u[i, c] * v[j, c]
    return total


@inner
def need_row(G: Array, known: Array, Xt: Array, j: int) -> None:
    """Fill row j of G. With many predictors only the rows that enter are ever worked out."""
    if not known[j]:
        for i in range(len(Xt)):
            G[j, i] = dot(Xt, i, Xt, j)
        known[j] = True


@inner
def subtract_rows(T: Array, k: int, j: int, factor: float) -> None:
    """T[k] −= factor·Σᵣ T[r, j]·T[r] over r < k, four rows at a pass."""
    p = T.shape[1]
    for r in range(0, k - 3, 4):
        w0, w1 = factor * T[r, j], factor * T[r + 1, j]
        w2, w3 = factor * T[r + 2, j], factor * T[r + 3, j]
        for i in range(p):
            T[k, i] -= w0 * T[r, i] + w1 * T[r + 1, i] + w2 * T[r + 2, i] + w3 * T[r + 3, i]
    for r in range(k - k % 4, k):
        w0 = factor * T[r, j]
        for i in range(p):
            T[k, i] -= w0 * T[r, i]


@inner
def enter(
    T: Array, k: int, G: Array, j: int, s: float, sign: Array, fit: Array, slope: Array
) -> float:
    """Add column j with sign s. Returns its share outside span(A), or 0 if it cannot enter."""
    p = len(sign)
    for i in range(p):
        T[k, i] = G[j, i] if sign[i] == 0 else 0.0
    subtract_rows(T, k, j, 1.0)
    square = T[k, j]
    if square <= DEPENDENT * G[j, j] or k == len(T) - 1:
        return 0.0
    scale = 1 / np.sqrt(square)
    along, pull = fit[j] * scale, (s - slope[j]) * scale
    for r in range(k):
        T[r, j] = 0.0
    T[k, j], fit[j], slope[j], sign[j] = -1.0, 0.0, 0.0, s
    for i in range(p):
        T[k, i] *= scale
        fit[i] -= along * T[k, i]
        slope[i] += pull * T[k, i]
    return square / G[j, j]


@inner
def leave(T: Array, k: int, G: Array, j: int, sign: Array, fit: Array, slope: Array) -> None:
    """Remove column j: a reflection of the rows gathers it into the last, which is dropped."""
    p, last = len(sign), k - 1
    square = 0.0
    for r in range(k):
        square += T[r, j] ** 2
    for i in range(p):
        T[k, i] = 0.0
    subtract_rows(T, k, j, 1.0)
    along, pull = fit[j] / square, slope[j] / square
    norm = np.copysign(np.sqrt(square), T[last, j])
    scale = 1 / (square + norm * T[last, j])
    for i in range(p):
        fit[i] += along * T[k, i]
        slope[i] += pull * T[k, i]
        T[k, i] = (norm * T[last, i] - T[k, i]) * scale
    fit[j], slope[j], sign[j] = along, sign[j] + pull, 0.0
    for i in range(p):
        T[last, i] = G[j, i] if sign[i] != 0 else 0.0
    for r in range(last):
        w = T[r, j]
        for i in range(p):
            T[r, i] -= w * T[k, i]
        T[r, j] = -dot(T, r, T, last)
