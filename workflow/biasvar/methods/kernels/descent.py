"""Minimises ½‖y − Xβ‖² + l1·‖β‖₁ + ½·l2·‖β‖² by coordinate descent, with Newton steps."""

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.kernels import inner, kernel
from biasvar.methods.kernels.cholesky import dot, need_row

TOLERANCE = 1e-11  # of the optimality conditions, as a share of ‖xⱼ‖·‖y‖
ROUNDS = 2000


@inner
def _move(G: Array, j: int, change: float, beta: Array, correlation: Array) -> None:
    beta[j] += change
    for i in range(len(beta)):
        correlation[i] -= change * G[j, i]


@inner
def _newton(G: Array, l1: float, l2: float, beta: Array, correlation: Array) -> None:
    """Go to the optimum for the current signs, dropping coefficients that reach 0 on the way."""
    while True:
        active = np.flatnonzero(beta)
        k = len(active)
        L, step = np.zeros((k, k)), np.zeros((1, k))
        for a, j in enumerate(active):
            for b in range(a):
                L[a, b] = (G[j, active[b]] - dot(L[:, :b], a, L, b)) / L[b, b]
            # With dependent columns the floor makes the step a long one along their null space.
            L[a, a] = np.sqrt(max(G[j, j] + l2 - dot(L[:, :a], a, L, a), 1e-14 * G[j, j]))
            gradient = correlation[j] - l2 * beta[j] - np.copysign(l1, beta[j])
            step[0, a] = (gradient - dot(L[:, :a], a, step, 0)) / L[a, a]
        share, blocked = 1.0, -1
        for a in range(k - 1, -1, -1):
            step[0, a] /= L[a, a]
            for b in range(a):
                step[0, b] -= L[a, b] * step[0, a]
            if l1 > 0 and 0 < -beta[active[a]] / step[0, a] < share:
                share, blocked = -beta[active[a]] / step[0, a], a
        for a, j in enumerate(active):
            _move(G, j, -beta[j] if a == blocked else share * step[0, a], beta, correlation)
        if blocked < 0:
            return


@kernel(
    "(f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], f8[::1], b1,"
    " f8[:, :, ::1])"
)
def descend(
    G: Array,
    known: Array,
    Xt: Array,
    Xty: Array,
    scale: Array,
    squares: Array,
    l1: Array,
    l2: Array,
    polish: bool,
    out: Array,
) -> tuple[int, int]:
    """Fill out[v, r], starting from the next larger penalty or, to `polish`, from out itself.

    Returns the value and replicate that did not converge, or (−1, −1).
    """
    p = len(Xt)
    beta, correlation = np.empty(p), np.empty(p)
    for r in range(len(Xty)):
        for v in range(len(l1) - 1, -1, -1):
            if polish or v == len(l1) - 1:
                for j in range(p):
                    beta[j], correlation[j] = 0.0, Xty[r, j]
                for j in range(p):
                    if polish and out[v, r, j] != 0:
                        need_row(G, known, Xt, j)
                        _move(G, j, out[v, r, j], beta, correlation)
            spent, settled = 0.0, False
            for _ in range(ROUNDS):
                settled, k = True, 0
                for j in range(p):
                    pull = correlation[j] + squares[j] * beta[j]
                    target = np.copysign(max(abs(pull) - l1[v], 0.0), pull)
                    off = abs(target - (squares[j] + l2[v]) * beta[j])
                    if off > TOLERANCE * scale[r, j]:
                        need_row(G, known, Xt, j)
                        _move(G, j, target / (squares[j] + l2[v]) - beta[j], beta, correlation)
                        settled = False
                    k += beta[j] != 0
                if settled:
                    break
                # Take a Newton step once the sweeps have cost as much as one.
                spent += k * p
                if spent > k**3 / 2 + 60 * k * k:
                    _newton(G, l1[v], l2[v], beta, correlation)
                    spent = 0.0
            if not settled:
                return v, r
            for j in range(p):
                out[v, r, j] = beta[j]
    return -1, -1
