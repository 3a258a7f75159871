"""The lasso's exact, piecewise-linear path in μ = λ/2."""

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.kernels import inner, kernel
from biasvar.methods.kernels.cholesky import enter, leave, need_row

ROUNDING = 1e-13
ILL_CONDITIONED = 1e-6


@inner
def _next_knot(
    sign: Array, fit: Array, slope: Array, tiny: Array, knots: Array, bits: Array
) -> int:
    """The column that first enters or leaves as μ falls; `knots` gets every column's μ."""
    for i in range(len(sign)):
        # A coefficient leaves if it would change sign before μ = 0. A correlation enters at ±μ.
        inactive, toward = sign[i] == 0, np.copysign(1.0, fit[i]) * slope[i]
        speed = 1 - toward if inactive else -toward
        moves = (abs(fit[i]) > tiny[i]) if inactive else (fit[i] * sign[i] < 0)
        knots[i] = abs(fit[i]) / max(speed, 1e-300) if moves else 0.0
    # Non-negative floats sort as their bits do, and a maximum of integers is vectorised.
    best = 0
    for i in range(len(bits)):
        best = max(best, (bits[i] & ~0x7FFF) | (0x7FFF - i))
    return 0x7FFF - (best & 0x7FFF)


@kernel("(f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[::1], f8, f8[:, :, ::1])")
def lasso_paths(
    G: Array,
    known: Array,
    Xt: Array,
    Xty: Array,
    scale: Array,
    mus: Array,
    gamma: float,
    out: Array,
) -> Array:
    """out[v, r] = γ·lasso + (1−γ)·least squares on its active set, at ascending mus[v].

    Returns which replicates met nearly dependent columns or did not end, and so need checking.
    """
    (p, n), replicates = Xt.shape, len(Xty)
    T = np.empty((min(n, p) + 1, p))
    sign, fit, slope = np.empty(p), np.empty(p), np.empty(p)
    tiny, knots = np.empty(p), np.empty(p)
    bits = knots.view(np.int64)
    doubtful = np.zeros(replicates, np.bool_)
    for r in range(replicates):
        for i in range(p):
            sign[i], fit[i], slope[i], tiny[i] = 0.0, Xty[r, i], 0.0, ROUNDING * scale[r, i]
        k, v, steps = 0, len(mus) - 1, 0
        while v >= 0:
            j = _next_knot(sign, fit, slope, tiny, knots, bits)
            steps += 1
            if steps > 100 + 20 * len(T) + 2 * p:
                knots[j], doubtful[r] = 0.0, True
            while v >= 0 and mus[v] >= knots[j] * (1 - ROUNDING):
                mu = mus[v]
                for i in range(p):
                    held = (fit[i] + mu * slope[i]) * sign[i] > 0
                    out[v, r, i] = fit[i] + gamma * mu * slope[i] if held else 0.0
                v -= 1
            if v < 0:
                break
            if sign[j] != 0:
                leave(T, k, G, j, sign, fit, slope)
                k -= 1
                continue
            need_row(G, known, Xt, j)
            share = enter(T, k, G, j, np.copysign(1.0, fit[j]), sign, fit, slope)
            doubtful[r] |= share < ILL_CONDITIONED
            if share > 0:
                k += 1
            else:
                tiny[j] = np.inf
    return doubtful
