"""The lasso's exact, piecewise-linear path in μ = λ/2."""

import numpy as np

from biasvar.arrays import Array
from biasvar.methods.kernels import inner, kernel
from biasvar.methods.kernels.cholesky import FIT, OWN, SIGN, SLOPE, enter, leave, need_row, start
from biasvar.methods.kernels.lanes import LANES, aligned, first_largest, load, spread, store, where

ROUNDING = 1e-13
ILL_CONDITIONED = 1e-6
TINY, BEST, PLACE = range(OWN, OWN + 3)


@inner
def _next_knot(S: Array, p: int) -> tuple[int, float]:
    """The column that first enters or leaves as μ falls, and the μ at which it does."""
    best, place = spread(0), spread(0)
    for i in range(0, p, LANES):
        fit, slope, sign = load(S, (FIT, i)), load(S, (SLOPE, i)), load(S, (SIGN, i))
        size, toward = where(fit < 0, 0 - fit, fit), where(fit < 0, 0 - slope, slope)
        # A correlation enters where it meets ±μ. A coefficient leaves if it would change sign.
        speed = where(sign == 0, 1, 0) - toward
        margin = where(sign == 0, size - load(S, (TINY, i)), 0 - fit * sign)
        knot = where(margin > 0, size / where(speed > 1e-300, speed, 1e-300), 0)
        best, place = where(knot > best, knot, best), where(knot > best, i, place)
    store(S, (BEST, 0), best)
    store(S, (PLACE, 0), place)
    lane = first_largest(best)
    return int(S[PLACE, lane]) + lane, S[BEST, lane]


@kernel(
    "(f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], f8[::1], f8, f8[:, :, ::1])"
)
def lasso_paths(
    G: Array,
    known: Array,
    X: Array,
    Xty: Array,
    x_norms: Array,
    y_norms: Array,
    mus: Array,
    gamma: float,
    out: Array,
) -> np.ndarray:
    """out[v, r] = γ·lasso + (1−γ)·least squares on its active set, at ascending mus[v].

    Returns which replicates met nearly dependent columns or did not end, and so need checking.
    """
    n, p = X.shape
    T, S = aligned(min(n, p) + 1, p), aligned(PLACE + 1, p)
    doubtful = np.zeros(len(Xty), np.bool_)
    for r in range(len(Xty)):
        start(S, p, Xty, r)
        for i in range(0, p, LANES):
            store(S, (TINY, i), ROUNDING * y_norms[r] * load(x_norms, i))
        k, v, steps = 0, len(mus) - 1, 0
        while v >= 0:
            j, knot = _next_knot(S, p)
            steps += 1
            if steps > 100 + 20 * len(T) + 2 * p:
                knot, doubtful[r] = 0.0, True
            while v >= 0 and mus[v] >= knot * (1 - ROUNDING):
                mu = mus[v]
                for i in range(0, p, LANES):
                    fit, slope = load(S, (FIT, i)), load(S, (SLOPE, i))
                    held = (fit + mu * slope) * load(S, (SIGN, i)) > 0
                    store(out, (v, r, i), where(held, fit + gamma * mu * slope, 0))
                v -= 1
            if v < 0:
                break
            if S[SIGN, j] != 0:
                leave(T, S, p, k, G, j)
                k -= 1
                continue
            need_row(G, known, X, j)
            share = enter(T, S, p, k, G, j, np.copysign(1.0, S[FIT, j]))
            doubtful[r] |= share < ILL_CONDITIONED
            if share > 0:
                k += 1
            else:
                S[TINY, j] = np.inf
    return doubtful
