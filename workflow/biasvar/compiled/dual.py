"""The elastic net by Newton's method on its dual, whose n unknowns are the residuals r:

    minimise ½‖r‖² − yᵀr + ‖soft(Xᵀr, l1)‖²/(2·l2),    and then β = soft(Xᵀr, l1)/l2.

The gradient is r − y + Xβ, and the Hessian I + M/l2 with M = X_A·X_Aᵀ over the active columns.
Eight replicates go down the path together, each in its lane and at its own pace.
"""

from typing import Any

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.compiled import inner, kernel
from biasvar.compiled.lanes import (
    LANES,
    aligned,
    clear,
    in_lanes,
    larger,
    load,
    smaller,
    spread,
    store,
    where,
)
from biasvar.compiled.products import product
from biasvar.compiled.systems import factor, solve

TOLERANCE = 1e-11  # of the gradient, as a share of ‖y‖: it bounds what descent's does
STEPS = 50  # for one penalty
SEARCHES = 6
Y, RESIDUAL, MOVE, SHIFT, GATHERED = range(5)  # rows of N[row, i, lane]; four are gathered
PULL, TURN, IN_M = range(3)  # rows of W[row, j, lane]: Xᵀr, Xᵀ·move, and 1 for a column in M
L1, L2 = range(2)  # rows of P[row, lane]


@inner
def _gradient(N: Array, W: Array, P: Array, lane: int, Xt: Array, beta: Array, fit: Array) -> float:
    """Fill in β, and the right side of Newton's system. Returns the gradient's square."""
    l1, l2, square = P[L1, lane], P[L2, lane], 0.0
    for i in range(0, len(fit), LANES):
        store(fit, i, 0)
    for j in range(len(beta)):
        beta[j], pull = 0.0, W[PULL, j, lane]
        if abs(pull) > l1:
            beta[j] = own = (pull - np.copysign(l1, pull)) / l2
            for i in range(0, len(fit), LANES):
                store(fit, i, load(fit, i) + own * load(Xt, (j, i)))
    for i in range(len(fit)):
        gradient = N[RESIDUAL, i, lane] - N[Y, i, lane] + fit[i]
        N[MOVE, i, lane], N[SHIFT, i, lane] = -l2 * gradient, l2
        square += gradient * gradient
    return square


@inner
def _next_change(N: Array, W: Array, P: Array, lane: int, Xt: Array, j: int, row: int) -> Any:
    """Gather the first column from j on that enters or leaves. Returns the next j, and ±1 or 0."""
    while j < len(Xt) and (abs(W[PULL, j, lane]) > P[L1, lane]) == (W[IN_M, j, lane] > 0):
        j += 1
    if j == len(Xt):
        return j, 0.0
    W[IN_M, j, lane] = 1 - W[IN_M, j, lane]
    for i in range(Xt.shape[1]):
        N[row, i, lane] = Xt[j, i]
    return j + 1, 2 * W[IN_M, j, lane] - 1


@inner
def _update(M: Array, N: Array, W: Array, P: Array, Xt: Array, signs: Array, j: Indices) -> None:
    """M gains xxᵀ for each column that has entered, and loses it for each that has left."""
    for lane in range(LANES):
        j[lane] = 0
    while True:
        changes = 0
        for lane in range(LANES):
            for t in range(4):
                j[lane], signs[t, lane] = _next_change(N, W, P, lane, Xt, j[lane], GATHERED + t)
            changes += signs[0, lane] != 0
        if not changes:
            return
        U = N[GATHERED:]
        for a in range(len(M)):
            s = load(signs, (0, 0)) * load(U, (0, a, 0))
            t = load(signs, (1, 0)) * load(U, (1, a, 0))
            u = load(signs, (2, 0)) * load(U, (2, a, 0))
            v = load(signs, (3, 0)) * load(U, (3, a, 0))
            for b in range(a + 1):
                entry = load(M, (a, b, 0)) + s * load(U, (0, b, 0)) + t * load(U, (1, b, 0))
                store(M, (a, b, 0), entry + u * load(U, (2, b, 0)) + v * load(U, (3, b, 0)))


@inner
def _length(N: Array, W: Array, P: Array) -> Any:
    """About where the dual is least along the move, by Newton's method within a bracket."""
    l1, start, square = load(P, (L1, 0)), spread(0), spread(0)
    for i in range(N.shape[1]):
        move = load(N, (MOVE, i, 0))
        start += move * (load(N, (RESIDUAL, i, 0)) - load(N, (Y, i, 0))) * load(P, (L2, 0))
        square += move * move * load(P, (L2, 0))
    low, length, high = spread(0), spread(1), spread(np.inf)
    for _ in range(SEARCHES):
        slope, curvature = start + length * square, square
        for j in range(W.shape[1]):
            turn = load(W, (TURN, j, 0))
            pull = load(W, (PULL, j, 0)) + length * turn
            soft = pull - smaller(larger(pull, 0 - l1), l1)
            slope, curvature = slope + turn * soft, curvature + where(soft == 0, 0, turn) * turn
        low, high = where(slope < 0, length, low), where(slope > 0, length, high)
        length -= where(curvature > 0, slope / curvature, 0)
        length = where(larger(low - length, length - high) > 0, (low + high) / 2, length)
    return length


@inner
def _step(N: Array, W: Array, P: Array, X: Array, M: Array, L: Array) -> None:
    factor(L, M, len(M), N[SHIFT])
    solve(L, len(M), N[MOVE])
    for j in range(0, X.shape[1], LANES):
        turns = product(X, j, N[MOVE], 0, 0, len(X))
        for offset in range(LANES):
            store(W, (TURN, j + offset, 0), turns[offset])
    length = _length(N, W, P)
    for i in range(len(X)):
        store(N, (RESIDUAL, i, 0), load(N, (RESIDUAL, i, 0)) + length * load(N, (MOVE, i, 0)))
    for j in range(X.shape[1]):
        store(W, (PULL, j, 0), load(W, (PULL, j, 0)) + length * load(W, (TURN, j, 0)))


@inner
def _lower(N: Array, W: Array, P: Array, lane: int, l1: float, l2: float) -> None:
    """Go on to a smaller penalty. The residuals shrink with it, so the same columns are active."""
    share, P[L1, lane], P[L2, lane] = l1 / P[L1, lane], l1, l2
    for i in range(N.shape[1]):
        N[RESIDUAL, i, lane] *= share
    for j in range(W.shape[1]):
        W[PULL, j, lane] *= share


@kernel("(f8[:, ::1], f8[:, ::1], f8[:, :], f8[::1], f8[::1], f8[::1], f8[:, :, ::1])")
def dual_paths(
    X: Array, Xt: Array, y: Array, y_norms: Array, l1: Array, l2: Array, out: Array
) -> bool:
    """Fill out[v, r] for ascending penalties. Returns whether all converged. Xt is Xᵀ, padded."""
    (p, n), replicates = Xt.shape, len(y_norms)
    N, W = in_lanes(GATHERED + 4, n), in_lanes(IN_M + 1, p)
    M, L = in_lanes(n, n), in_lanes(n, n + 1)
    P, signs, fit = aligned(L2 + 1, LANES), aligned(4, LANES), aligned(1, n)[0]
    counts = np.empty((3, LANES), np.int64)
    v, steps, cursors = counts[0], counts[1], counts[2]
    for first in range(0, replicates, LANES):
        for state in N, W, M:
            clear(state)
        store(P, (L1, 0), l1[-1])
        store(P, (L2, 0), l2[-1])
        busy = lanes = min(LANES, replicates - first)
        for lane in range(lanes):
            v[lane], steps[lane] = len(l1) - 1, 0
            for i in range(len(y)):
                N[Y, i, lane] = y[i, first + lane]
        while busy:
            busy = 0
            for lane in range(lanes):
                r = first + lane
                while v[lane] >= 0:
                    square = _gradient(N, W, P, lane, Xt, out[v[lane], r], fit)
                    steps[lane] += 1
                    if square <= (TOLERANCE * y_norms[r]) ** 2:
                        v[lane], steps[lane] = v[lane] - 1, 0
                    elif steps[lane] > STEPS:
                        return False
                    else:
                        busy += 1
                        break
                    if v[lane] >= 0:
                        _lower(N, W, P, lane, l1[v[lane]], l2[v[lane]])
                for i in range(n if v[lane] < 0 else 0):
                    N[MOVE, i, lane] = 0.0
            if busy:
                _update(M, N, W, P, Xt, signs, cursors)
                _step(N, W, P, X, M, L)
    return True
