"""‖y − Xβ‖² = ‖y‖² − βᵀ(2Xᵀy − Gβ), from the rows of G = XᵀX that the fit has left."""

import numpy as np

from biasvar.arrays import Array
from biasvar.compiled import kernel
from biasvar.compiled.cholesky import need_row
from biasvar.compiled.lanes import LANES, aligned, load, load_first, spread, store, total, where
from biasvar.compiled.products import combine

CANCELLED = 1e-4  # of (‖y‖ + Σ‖xⱼβⱼ‖)²; a smaller difference has lost digits
USES, PULL, BETA, USED_PULL = range(4)


@kernel("(f8[:, ::1], b1[::1], f8[:, ::1], f8[::1], f8[:, :], f8[::1], f8[:, :, :], f8[:, ::1])")
def residual_squares(
    G: Array,
    known: Array,
    X: Array,
    x_norms: Array,
    y: Array,
    scale: Array,
    fits: Array,
    rss: Array,
) -> None:
    """Fill rss[v, r], for β = scale·fits[v, r, : len(scale)]. That axis must be contiguous."""
    (n, p), (rows, replicates, _) = X.shape, fits.shape
    S, used, active = aligned(USED_PULL + 1, p), np.empty(p, np.uint64), np.empty(p, np.uint64)
    for r in range(replicates):
        whole = 0.0
        for i in range(n):
            whole += y[i, r] ** 2
        for i in range(0, p, LANES):
            uses = spread(0)
            for v in range(rows):
                uses += where(load_first(fits, (v, r, i), len(scale) - i) == 0, 0, 1)
            store(S, (USES, i), uses)
            for row in range(PULL, USED_PULL + 1):
                store(S, (row, i), 0)
        combine(X, p, 0, n, y, r, S, PULL)  # −Xᵀy
        count = 0
        for j in range(p):
            used[count] = j
            count += S[USES, j] > 0
        # H is G on the columns that any row uses, which are few of a wide design's.
        width = count + -count % LANES
        H = aligned(count, width)
        for a in range(count):
            j = int(np.int64(used[a]))
            need_row(G, known, X, j)
            store(H, (a, width - LANES), 0)
            S[USED_PULL, a] = S[PULL, j]
            for b in range(count):
                H[a, b] = G[j, used[b]]
        for v in range(rows):
            k, size, square = 0, np.sqrt(whole), spread(0)
            for a in range(count):
                S[BETA, a], active[k] = scale[used[a]] * fits[v, r, used[a]], a
                size += abs(S[BETA, a]) * x_norms[used[a]]
                k += S[BETA, a] != 0
            for i in range(0, width, LANES):
                pull = 2 * load(S, (USED_PULL, i))
                for b in range(k):
                    pull += S[BETA, active[b]] * load(H, (np.int64(active[b]), i))
                square += pull * load(S, (BETA, i))
            rss[v, r] = whole + total(square)
            if rss[v, r] < CANCELLED * size**2:
                rss[v, r] = 0.0
                for i in range(n):
                    residual = y[i, r]
                    for b in range(k):
                        residual -= X[i, used[active[b]]] * S[BETA, active[b]]
                    rss[v, r] += residual**2
