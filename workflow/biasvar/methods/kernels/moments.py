"""Sums of a linear model's coefficients and of their products, in one pass through the cache."""

from biasvar.arrays import Array
from biasvar.methods.kernels import inner, kernel
from biasvar.methods.kernels.lanes import (
    LANES,
    aligned,
    load,
    load_first,
    spread,
    store,
    total,
    where,
)

TILE = 64  # replicates at a time


@inner
def _add_product(out: Array, i: int, j: int, A: Array, B: Array, first: int, last: int) -> None:
    """The 8×8 block of `out` at (i, j) gains Σₖ A[k, i:]ᵀ·B[k, j:], summed in registers."""
    a, b, c, d = (
        load(out, (i, j)),
        load(out, (i + 1, j)),
        load(out, (i + 2, j)),
        load(out, (i + 3, j)),
    )
    e, f, g, h = (
        load(out, (i + 4, j)),
        load(out, (i + 5, j)),
        load(out, (i + 6, j)),
        load(out, (i + 7, j)),
    )
    for k in range(max(first, 0), last):
        row, n = load(B, (k, j)), max(i, 0)  # max tells the compiler that no index wraps round
        a, b, c, d = (
            a + A[k, n] * row,
            b + A[k, n + 1] * row,
            c + A[k, n + 2] * row,
            d + A[k, n + 3] * row,
        )
        e, f, g, h = (
            e + A[k, n + 4] * row,
            f + A[k, n + 5] * row,
            g + A[k, n + 6] * row,
            h + A[k, n + 7] * row,
        )
    for offset, sums in enumerate((a, b, c, d, e, f, g, h)):
        store(out, (i + offset, j), sums)


@kernel(
    "(f8[:, :, :], i8, f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, :, ::1], f8[:, :, ::1],"
    " f8[:, :, :])"
)
def add_coordinates(
    fits: Array,
    replicate: int,
    centre: Array,
    weights: Array,
    Rt: Array,
    first: Array,
    scatter: Array,
    each: Array,
) -> None:
    """For d = fits[v, r] − centre[v]: first[v, r's group] += d, and scatter[v] += (Rd)(Rd)ᵀ.

    each[:, v, r] gets ‖Rd‖², dᵀweights[r], and the number of non-zeros before the last coordinate.
    R is upper triangular, or empty for the identity. Only the upper half of `scatter` is filled.
    A row of `fits` must be contiguous.
    """
    (values, replicates, q), width, groups = fits.shape, centre.shape[1], first.shape[1]
    D = aligned(TILE, width)
    rotated = aligned(TILE, width) if len(Rt) else D
    for v in range(values):
        for start in range(0, replicates, TILE):
            count = min(TILE, replicates - start)
            for t in range(count):
                r, group = start + t, (replicate + start + t) % groups
                cross, nonzero = spread(0), spread(0)
                for i in range(0, width, LANES):
                    fit = load_first(fits, (v, r, i), q - i)
                    d = fit - load(centre, (v, i))
                    store(rotated, (t, i), 0)
                    store(D, (t, i), d)
                    store(first, (v, group, i), load(first, (v, group, i)) + d)
                    cross += d * load(weights, (r, i))
                    nonzero += where(fit == 0, 0, 1)
                each[1, v, r], each[2, v, r] = (
                    total(cross),
                    total(nonzero) - (fits[v, r, q - 1] != 0),
                )
            for j in range(0, width if len(Rt) else 0, LANES):
                for t in range(0, count, LANES):
                    _add_product(rotated, t, j, D.T, Rt, j, q)
            for j in range(0, width, LANES):
                for i in range(0, j + 1, LANES):
                    _add_product(scatter[v], i, j, rotated, rotated, 0, count)
            for t in range(count):
                square = spread(0)
                for i in range(0, width, LANES):
                    square += load(rotated, (t, i)) * load(rotated, (t, i))
                each[0, v, start + t] = total(square)
