"""Minimises ½‖y − Xβ‖² + l1·‖β‖₁ + ½·l2·‖β‖² by coordinate descent, with Newton steps.

Eight problems descend together, one in each lane, on a working set of k columns: neighbouring
penalties, or with few of those, several replicates. H is the columns' Gram matrix. The state
W[row, a, lane] is in the order in which they joined.
"""

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.compiled import allocating, inner, kernel
from biasvar.compiled.cholesky import DEPENDENT, fits_too_well, need_row
from biasvar.compiled.lanes import (
    LANES,
    absolute,
    aligned,
    first_largest,
    in_lanes,
    larger,
    load,
    smaller,
    spread,
    store,
    total,
    where,
)
from biasvar.compiled.products import add_product, product
from biasvar.compiled.systems import factor, solve

TOLERANCE = 1e-11  # of the optimality conditions, as a share of ‖xⱼ‖·‖y‖
ROUNDING = 1e-15  # of Gβ, as a share of ‖xⱼ‖·Σ‖xᵢβᵢ‖
ROUNDS = 20_000
# Rows of W. STEP turns a change in β into the breach behind it. The last two have all p columns.
BETA, XTY, NORM, INVERSE, HOLD, STEP, SHIFT, MOVE, REACH, EVERY_XTY, EVERY = range(11)
L1, L2, FINAL, SLACK, WORST = range(5)  # rows of P, a number for each lane


@inner
def _sweep(W: Array, H: Array, k: int, P: Array) -> bool:
    """Notes the worst breach of optimality that it met, and returns whether a sign changed."""
    l1, worst, changed = load(P, (L1, 0)), spread(0), spread(0)
    for first in range(0, k, LANES):
        # Hβ for the next eight columns stays in registers, and moves up one with each step.
        g0, g1, g2, g3, g4, g5, g6, g7 = product(H, first, W[BETA], 0, 0, k)
        for a in range(first, min(first + LANES, k)):
            beta, h = load(W, (BETA, a, 0)), H[a, a:]
            pull = load(W, (XTY, a, 0)) + load(W, (HOLD, a, 0)) * beta - g0
            target = (pull - smaller(larger(pull, 0 - l1), l1)) * load(W, (INVERSE, a, 0))
            store(W, (BETA, a, 0), target)
            change = target - beta
            g0, g1, g2 = g1 + h[1] * change, g2 + h[2] * change, g3 + h[3] * change
            g3, g4, g5 = g4 + h[4] * change, g5 + h[5] * change, g6 + h[6] * change
            g6 = g7 + h[7] * change
            worst = larger(worst, absolute(change) * load(W, (STEP, a, 0)))
            changed += where(target * beta > 0, 0, absolute(change))
    store(P, (WORST, 0), worst)
    return total(changed) > 0


@inner
def _newton(W: Array, H: Array, k: int, P: Array, L: Array, bold: bool) -> bool:
    """Go towards the optimum for the current signs. Returns whether a lane stopped short.

    A lane stops where a coefficient reaches 0. A `bold` one goes on, and holds all such at 0.
    """
    l1, l2, share = load(P, (L1, 0)), load(P, (L2, 0)), spread(1)
    for first in range(0, k, LANES):
        sums = product(H, first, W[BETA], 0, 0, k)
        for a in range(first, min(first + LANES, k)):
            beta = load(W, (BETA, a, 0))
            pull = load(W, (XTY, a, 0)) - sums[a - first] - l2 * beta
            store(W, (MOVE, a, 0), pull - where(beta > 0, l1, 0 - l1))
            # With dependent columns the floor makes the step a long one along their null space.
            shift = larger(l2, 10 * DEPENDENT * H[a, a])
            store(W, (SHIFT, a, 0), where(beta == 0, np.inf, shift))
    factor(L, H, k, W[SHIFT])
    solve(L, k, W[MOVE])
    for a in range(k):
        reach = 0 - load(W, (BETA, a, 0)) / load(W, (MOVE, a, 0))
        store(W, (REACH, a, 0), reach)
        share = where(reach > 0, smaller(reach, share), share)
    length = spread(1) if bold else share
    for a in range(k):
        beta = load(W, (BETA, a, 0))
        moved = where(load(W, (REACH, a, 0)) == share, 0, beta + length * load(W, (MOVE, a, 0)))
        store(W, (BETA, a, 0), where(moved * beta > 0, moved, 0))
    return total(1 - length) > 0


@inner
def _settle(W: Array, H: Array, k: int, P: Array, rough: float, L: Array, over: float) -> bool:
    """Optimise over the working set. Returns whether every lane met its tolerance, or `rough`.

    A coordinate moves `over` times as far as is best for it alone.
    """
    earlier, spent, tolerance = np.inf, 0, larger(load(P, (FINAL, 0)), rough)
    newton = 4 + k / 4  # its cost, in sweeps
    bold = 3  # such steps can cycle, and without a ridge they can go very far
    for a in range(k):
        bold *= P[L2, 0] > 1e-3 * H[a, a]
        curvature = (H[a, a] + load(P, (L2, 0))) / over
        store(W, (HOLD, a, 0), curvature - load(P, (L2, 0)))
        store(W, (INVERSE, a, 0), 1 / curvature)
        store(W, (STEP, a, 0), curvature / load(W, (NORM, a, 0)))
    for _ in range(ROUNDS):
        changed, size = _sweep(W, H, k, P), spread(0)
        for a in range(k):
            size += absolute(load(W, (BETA, a, 0))) * load(W, (NORM, a, 0))
        store(P, (SLACK, 0), ROUNDING * size)
        store(P, (WORST, 0), load(P, (WORST, 0)) / (tolerance + ROUNDING * size))
        worst = P[WORST, first_largest(load(P, (WORST, 0)))]
        if not worst > 1:
            return True
        # Newton's step is taken when sweeps at their present rate would cost more, or already have.
        spent += 1
        if spent > 2 * newton or (not changed and worst * (worst / earlier) ** newton > 1):
            while _newton(W, H, k, P, L, bold > 0):
                pass
            worst, spent, bold = np.inf, 0, bold - 1
        earlier = worst
    return False


@inner
def _breaches(W: Array, rows: Array, k: int, P: Array, x_norms: Array, excess: Array) -> None:
    """By how much each column breaks |xⱼᵀ(y − Xβ)| ≤ l1 in all lanes, as a share of ‖xⱼ‖."""
    p = len(x_norms)
    for j in range(p):
        store(W, (EVERY, j, 0), 0 - load(W, (EVERY_XTY, j, 0)))
    for first in range(0, k, 16):  # few enough rows at a time for the prefetcher to follow
        for j in range(0, p, LANES):
            add_product(W[EVERY], j, 0, rows, W[BETA], first, min(first + 16, k))
    for j in range(p):
        over = absolute(load(W, (EVERY, j, 0))) - load(P, (L1, 0))
        over -= x_norms[j] * load(P, (SLACK, 0))
        excess[j] = total(larger(over, 0)) / x_norms[j] if x_norms[j] > 0 else 0.0


@inner
def _level(excess: Array, room: int) -> tuple[float, float]:
    """A level that about `room` columns exceed, or 0 if fewer are positive, and the largest."""
    most = 0.0
    for value in excess:
        most = max(most, value)
    low, level, high = 0.0, 0.0, most
    for _ in range(8):
        count = 0
        for value in excess:
            count += value > level
        low, high = (level, high) if count > room else (low, level)
        level = (low + high) / 2
    return low, most


@inner
def _join(W: Array, H: Array, rows: Array, columns: Indices, k: int, G: Array) -> None:
    """Make columns[k] part of the working set."""
    j = columns[k]
    for i in range(0, G.shape[1], LANES):
        store(rows, (k, i), load(G, (j, i)))
    for a in range(k + 1):
        H[k, a] = H[a, k] = G[j, columns[a]]
    store(W, (XTY, k, 0), load(W, (EVERY_XTY, j, 0)))
    store(W, (NORM, k, 0), np.sqrt(G[j, j]))


@allocating
def _grown(old: Array, rows: int, columns: int) -> Array:
    """`old` with zeros below and to the right."""
    new = aligned(rows, columns)
    for a in range(rows):
        for b in range(columns):
            new[a, b] = old[a, b] if a < old.shape[0] and b < old.shape[1] else 0.0
    return new


@kernel(
    "(f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], f8[::1], f8[::1], i8,"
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
    across: int,
    out: Array,
) -> np.ndarray:
    """Fill out[v, r], `across` penalties at a time: eight, or else all that there are.

    Each eight start from the next row of `out`, which may have more rows than there are penalties.
    Returns which replicates need a more careful solver, or did not converge.
    """
    p, values = X.shape[1], len(l1)
    W, P, excess = in_lanes(EVERY + 1, p), aligned(WORST + 1, LANES), np.empty(p)
    H, rows, L = aligned(0, 0), aligned(0, 0), W
    columns, v, r = np.empty(p, np.int64), np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    doubtful = np.zeros(len(Xty), np.bool_)
    for first in range(0, len(Xty) if values else 0, LANES // across):
        last = min(first + LANES // across, len(Xty)) - 1
        for lane in range(LANES):
            r[lane] = own = min(first + lane // across, last)
            P[FINAL, lane] = TOLERANCE * y_norms[own] + 1e-300  # y = 0 must not give 0/0
            for j in range(p):
                W[EVERY_XTY, j, lane] = Xty[own, j]
        for low in range((values - 1) // LANES * LANES, -1, -LANES):
            excess[:] = 0.0
            for lane in range(LANES):
                v[lane] = min(low + lane % across, values - 1)
                P[L1, lane], P[L2, lane] = l1[v[lane]], l2[v[lane]]
            start = min(low + LANES, values)
            for j in range(p if start < len(out) else 0):
                excess[j] = out[start, first, j] != 0
            # While columns are still joining, a rough optimum is enough to choose the next.
            k, level, rough, starting = 0, 0.0, np.inf, True
            while True:
                before = k
                for j in range(p):
                    if excess[j] > level:
                        columns[k] = j
                        k += 1
                if k > len(H):
                    size = min((k + k // 4) // LANES * LANES + 32, p)
                    # H has room on the right for the last step of a sweep.
                    H, rows = _grown(H, size, size + LANES), _grown(rows, size, p)
                    L = in_lanes(size, size + 1)
                for a in range(before, k):
                    j = columns[a]
                    need_row(G, known, X, j)
                    _join(W, H, rows, columns, a, G)
                    store(W, (BETA, a, 0), out[start, first, j] if starting else 0.0)
                if k == before and not starting:
                    if rough == 0:
                        break
                    rough = 0.0
                # On few columns of many rows, somewhat longer steps converge sooner.
                over = 1 + k / (2 * len(X)) if 2 * k <= len(X) else 1.0
                if not _settle(W, H, k, P, rough, L, over):
                    doubtful[first : last + 1] = True
                    break
                store(P, (SLACK, 0), load(P, (SLACK, 0)) + load(P, (FINAL, 0)))
                _breaches(W, rows, k, P, x_norms, excess)
                for a in range(k):
                    excess[columns[a]] = 0.0
                (level, most), starting = _level(excess, 24 + k // 4), False
                if rough > 0:
                    rough = max(most / 20, 1e-300)
            for lane in range(LANES):
                for i in range(0, p, LANES):
                    store(out, (v[lane], r[lane], i), 0)
                for a in range(k):
                    out[v[lane], r[lane], columns[a]] = W[BETA, a, lane]
        for own in range(first, last + 1):
            doubtful[own] |= fits_too_well(Xty, y_norms, own, out[0], own)
    return doubtful
