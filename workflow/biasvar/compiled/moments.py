"""Sums of a linear model's coefficients and of their products, in one pass through the cache."""

from biasvar.arrays import Array
from biasvar.compiled import kernel
from biasvar.compiled.lanes import (
    LANES,
    aligned,
    load,
    load_first,
    spread,
    store,
    total,
    where,
)
from biasvar.compiled.products import add_product

TILE = 64  # replicates at a time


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

    each[:, v, r] gets ‖Rd‖², dᵀweights[r], and how many coordinates before the last are not 0.
    R is upper triangular, or empty for the identity. Only the upper half of `scatter` is filled.
    A row of `fits` must be contiguous.
    """
    (values, replicates, q), width, groups = fits.shape, centre.shape[1], first.shape[1]
    D = aligned(TILE, width)
    rotated = aligned(TILE, width) if len(Rt) else D
    for v in range(values):
        for start in range(0, replicates, TILE):
            count = min(TILE, replicates - start)
            group = (replicate + start - 1) % groups
            for t in range(count):
                r, group = start + t, group + 1 if group + 1 < groups else 0
                cross, nonzero = spread(0), spread(0)
                for i in range(0, width, LANES):
                    fit = load_first(fits, (v, r, i), q - i)
                    d = fit - load(centre, (v, i))
                    nonzero += where(fit == 0, 0, 1)
                    store(rotated, (t, i), 0)
                    store(D, (t, i), d)
                    store(first, (v, group, i), load(first, (v, group, i)) + d)
                    cross += d * load(weights, (r, i))
                each[1, v, r] = total(cross)
                each[2, v, r] = total(nonzero) - (fits[v, r, q - 1] != 0)
            for j in range(0, width if len(Rt) else 0, LANES):
                for t in range(0, count, LANES):
                    add_product(rotated, t, j, D.T, Rt, j, q)
            for j in range(0, width, LANES):
                for i in range(0, j + 1, LANES):
                    add_product(scatter[v], i, j, rotated, rotated, 0, count)
            for t in range(count):
                square = spread(0)
                for i in range(0, width, LANES):
                    square += load(rotated, (t, i)) * load(rotated, (t, i))
                each[0, v, start + t] = total(square)
