"""Minimises ½‖y − Xβ‖² + l1·‖β‖₁ + ½·l2·‖β‖² by coordinate descent, with Newton steps.

The descent works on a small copy H of G that holds only the columns that have been needed.
"""

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.kernels import allocating, inner, kernel
from biasvar.methods.kernels.cholesky import (
    DEPENDENT,
    FIT,
    OWN,
    SIGN,
    SLOPE,
    enter,
    leave,
    need_row,
)
from biasvar.methods.kernels.lanes import LANES, aligned, load, store

TOLERANCE = 1e-11  # of the optimality conditions, as a share of ‖xⱼ‖·‖y‖
ROUNDING = 1e-15  # of Gβ, as a share of ‖xⱼ‖·Σ‖xᵢβᵢ‖
ROUNDS = 5000
BETA, CORRELATION, NORM, INVERSE, EARLIER, ALL = range(6)  # rows of the working state W


@inner
def _subtract(W: Array, row: int, amount: float, G: Array, j: int, p: int) -> None:
    for i in range(0, p, LANES):
        store(W, (row, i), load(W, (row, i)) - amount * load(G, (j, i)))


@inner
def _move(W: Array, H: Array, a: int, change: float, width: int) -> None:
    W[BETA, a] += change
    _subtract(W, CORRELATION, change, H, a, width)


@inner
def _sweep(W: Array, H: Array, k: int, width: int, l1: float, l2: float) -> tuple[float, bool]:
    """Returns the worst breach of optimality that it met, and whether a sign changed."""
    worst, changed = 0.0, False
    for a in range(k):
        beta = W[BETA, a]
        pull = W[CORRELATION, a] + H[a, a] * beta
        target = (pull - min(max(pull, -l1), l1)) * W[INVERSE, a]
        if target != beta:
            worst = max(worst, abs(target - beta) * (H[a, a] + l2) / W[NORM, a])
            changed |= target * beta <= 0
            _move(W, H, a, target - beta, width)
    return worst, changed


@inner
def _newton(
    W: Array, H: Array, k: int, width: int, l1: float, l2: float, T: Array, S: Array
) -> None:
    """Go to the optimum for the current signs, dropping coefficients that reach 0 on the way."""
    for a in range(width):
        pull = W[CORRELATION, a] - l2 * W[BETA, a] - np.copysign(l1, W[BETA, a])
        S[FIT, a], S[SLOPE, a], S[SIGN, a] = pull if W[BETA, a] != 0 else 0.0, 0.0, 0.0
    size = 0
    for a in range(k):
        if W[BETA, a] != 0:
            # With dependent columns the floor makes the step a long one along their null space.
            square = H[a, a]
            H[a, a] += max(l2, 10 * DEPENDENT * square)
            size += enter(T, S, width, size, H, a, 1.0) > 0
            H[a, a] = square
    while True:
        share, blocked = 1.0, -1
        for a in range(k):
            if S[SIGN, a] != 0 and l1 > 0 and 0 < -W[BETA, a] / S[FIT, a] < share:
                share, blocked = -W[BETA, a] / S[FIT, a], a
        for a in range(k):
            if S[SIGN, a] != 0:
                _move(W, H, a, -W[BETA, a] if a == blocked else share * S[FIT, a], width)
            S[FIT, a] *= 1 - share
        if blocked < 0:
            return
        leave(T, S, width, size, H, blocked)
        size -= 1


@inner
def _settle(
    W: Array, H: Array, k: int, l1: float, l2: float, y_norm: float, T: Array, S: Array
) -> float:
    """Optimise over the first k columns. Returns the tolerance that it met, or −1."""
    width, earlier, spent = -(-k // LANES) * LANES, np.inf, 0.0
    newton = 2 + k / 5  # its cost, in sweeps
    for a in range(k):
        W[INVERSE, a] = 1 / (H[a, a] + l2)
    for _ in range(ROUNDS):
        worst, changed = _sweep(W, H, k, width, l1, l2)
        size = 0.0
        for a in range(k):
            size += abs(W[BETA, a]) * W[NORM, a]
        tolerance = TOLERANCE * y_norm + ROUNDING * size
        if worst <= tolerance:
            return tolerance
        # Newton's step is taken when sweeps at their present rate would cost more, or already have.
        spent += 1
        if spent > 2 * newton or (not changed and worst * (worst / earlier) ** newton > tolerance):
            _newton(W, H, k, width, l1, l2, T, S)
            worst, spent = np.inf, 0.0
        earlier = worst
    return -1.0


@allocating
def _grown(H: Array, k: int) -> Array:
    larger = aligned(2 * len(H), 2 * len(H))
    for a in range(len(larger)):
        for b in range(len(larger)):
            larger[a, b] = H[a, b] if max(a, b) < k else 0.0
    return larger


@kernel(
    "(f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], f8[::1], f8[::1], b1,"
    " f8[:, :, ::1])"
)
def descend(
    G: Array,
    known: Array,
    X: Array,
    Xty: Array,
    x_norms: Array,
    y_norms: Array,
    l1: Array,
    l2: Array,
    polish: bool,
    out: Array,
) -> tuple[int, int]:
    """Fill out[v, r], starting from the next larger penalty or, to `polish`, from out itself.

    Returns the value and replicate that did not converge, or (−1, −1).
    """
    p, top = X.shape[1], len(l1) - 1
    W, S, H, T = aligned(ALL + 1, p), aligned(OWN, p), _grown(aligned(20, 20), 0), aligned(41, 40)
    columns, inside = np.empty(p, np.int64), np.empty(p, np.bool_)
    for r in range(len(Xty)):
        k = 0
        W[:], inside[:] = 0.0, False
        for v in range(top, -1, -1):
            # The path is nearly straight, so its last step predicts the next.
            ahead = (
                (l1[v] - l1[v + 1]) / (l1[v + 1] - l1[v + 2]) if v < top - 1 and l1[v] > 0 else 0.0
            )
            for a in range(k):
                beta = W[BETA, a]
                guess = beta + min(ahead, 1.0) * (beta - W[EARLIER, a])
                W[EARLIER, a], W[BETA, a] = beta, guess if guess * beta > 0 else 0.0
                if polish:
                    W[BETA, a] = out[v, r, columns[a]]
            tolerance, settled = 0.0, False
            for _ in range(ROUNDS):
                # Correlations are worked out afresh, for the columns left out too.
                for i in range(0, p, LANES):
                    store(W, (ALL, i), load(Xty, (r, i)))
                for a in range(k):
                    if W[BETA, a] != 0:
                        _subtract(W, ALL, W[BETA, a], G, columns[a], p)
                before = k
                for j in range(p):
                    given = out[v, r, j] if polish and not settled else 0.0
                    breach = abs(W[ALL, j]) > l1[v] + tolerance * x_norms[j] and x_norms[j] > 0
                    if not inside[j] and (given != 0 or (breach and (settled or not polish))):
                        need_row(G, known, X, j)
                        if k == len(H):
                            H, T = _grown(H, k), aligned(2 * k + 1, 2 * k)
                        columns[k], inside[j] = j, True
                        for a in range(k + 1):
                            H[k, a] = H[a, k] = G[j, columns[a]]
                        W[NORM, k], W[BETA, k] = x_norms[j], given
                        if given != 0:
                            _subtract(W, ALL, given, G, j, p)
                        k += 1
                if settled and k == before:
                    break
                for a in range(k):
                    W[CORRELATION, a] = W[ALL, columns[a]]
                tolerance, settled = _settle(W, H, k, l1[v], l2[v], y_norms[r], T, S), True
                if tolerance < 0:
                    return v, r
            for i in range(0, p, LANES):
                store(out, (v, r, i), 0)
            for a in range(k):
                out[v, r, columns[a]] = W[BETA, a]
    return -1, -1
