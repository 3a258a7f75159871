"""Forward stepwise selection."""

from biasvar.arrays import Array, Indices
from biasvar.methods.kernels import kernel
from biasvar.methods.kernels.cholesky import DEPENDENT, FIT, OWN, SIGN, enter, need_row, start
from biasvar.methods.kernels.lanes import aligned

OUTSIDE = OWN  # the square of each column's part outside span(A)


@kernel("(f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1], f8[::1], f8[::1], i8[::1], f8[:, :, ::1])")
def forward_paths(
    G: Array,
    known: Array,
    X: Array,
    Xty: Array,
    x_norms: Array,
    y_norms: Array,
    steps: Indices,
    out: Array,
) -> None:
    """out[v, r] = least squares after steps[v] steps. Ties go to the earlier column."""
    n, p = X.shape
    T, S = aligned(min(steps[-1], n, p) + 1, p), aligned(OUTSIDE + 1, p)
    least = 100 * DEPENDENT * x_norms**2
    for r in range(len(Xty)):
        start(S, p, Xty, r)
        for i in range(p):
            S[OUTSIDE, i] = x_norms[i] ** 2
        k = 0
        for v in range(len(steps)):
            while k < steps[v]:
                # Column i lowers the residual sum of squares by (xᵢᵀresidual)²/outside.
                j, best = -1, (1e-13 * y_norms[r]) ** 2
                for i in range(p):
                    if S[OUTSIDE, i] > least[i] and S[FIT, i] ** 2 > best * S[OUTSIDE, i]:
                        j, best = i, S[FIT, i] ** 2 / S[OUTSIDE, i] * (1 + 1e-12)
                if j < 0:
                    break
                need_row(G, known, X, j)
                if enter(T, S, p, k, G, j, 1.0) > 0:
                    for i in range(p):
                        S[OUTSIDE, i] -= T[k, i] ** 2
                    k += 1
                S[OUTSIDE, j] = 0.0
            for i in range(p):
                out[v, r, i] = S[FIT, i] * S[SIGN, i]
