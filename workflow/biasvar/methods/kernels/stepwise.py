"""Forward stepwise selection."""

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.methods.kernels import kernel
from biasvar.methods.kernels.cholesky import DEPENDENT, enter, need_row


@kernel("(f8[:, ::1], b1[::1], f8[:, ::1], f8[:, ::1], f8[::1], i8[::1], f8[:, :, ::1])")
def forward_paths(
    G: Array, known: Array, Xt: Array, Xty: Array, squares: Array, steps: Indices, out: Array
) -> None:
    """out[v, r] = least squares after steps[v] steps. Ties go to the earlier column."""
    p = len(Xt)
    T = np.empty((min(steps[-1], p, Xt.shape[1]) + 1, p))
    sign, fit, slope, outside = np.empty(p), np.empty(p), np.empty(p), np.empty(p)
    for r in range(len(Xty)):
        for i in range(p):
            sign[i], fit[i], slope[i], outside[i] = 0.0, Xty[r, i], 0.0, squares[i]
        k, first = 0, 0.0
        for v in range(len(steps)):
            while k < steps[v]:
                # Column i lowers the RSS by (xᵢᵀresidual)²/‖its part outside span(A)‖².
                j, best = -1, 1e-26 * first
                for i in range(p):
                    if (
                        fit[i] ** 2 > best * outside[i]
                        and outside[i] > 100 * DEPENDENT * squares[i]
                    ):
                        j, best = i, fit[i] ** 2 / outside[i] * (1 + 1e-12)
                if j < 0:
                    break
                first = max(first, best)
                need_row(G, known, Xt, j)
                if enter(T, k, G, j, 1.0, sign, fit, slope) > 0:
                    for i in range(p):
                        outside[i] -= T[k, i] ** 2
                    k += 1
                outside[j] = 0.0
            for i in range(p):
                out[v, r, i] = fit[i] * sign[i]
