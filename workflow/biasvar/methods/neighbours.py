"""Who the nearest neighbours are, ties included."""

from typing import Any

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.methods.base import Task
from biasvar.methods.predictors import Standardized
from biasvar.methods.search import TIE, Search


class Neighbourhoods:
    """`cells[s, i]` is the (s+1)-th neighbour of point i.

    A cell is a set of training rows that share their weight, so a cell of c rows fills up to c
    places in a row. Cells are numbered: the n single rows, the groups of identical rows, and
    then the cells that ties or a point's own twins make.
    """

    def __init__(self, task: Task, scaling: Standardized, k: int, share: bool) -> None:
        n = len(task.X)
        order = np.lexsort(task.X.T[::-1])
        starts = np.r_[True, (task.X[order[1:]] != task.X[order[:-1]]).any(axis=1)]
        self._order, self._starts = order, np.flatnonzero(starts)
        self._counts = np.diff(np.r_[self._starts, n])
        self._group = np.empty(n, np.intp)
        self._group[order] = np.cumsum(starts) - 1
        self._search = Search(task.X[order[starts]], scaling, k)
        self._share, self._k = share, k
        self._mixtures: list[tuple[Array, Indices, Indices]] = []  # weights, cells and members
        self._sizes = [np.ones(n), self._counts]

        points = task.points
        own = np.r_[np.full(len(task.new), -1), np.arange(n * task.fitted)]
        self.cells = np.empty((k, len(points)), np.intp)
        step = max(1, 2**21 // (k if self._search.tree else len(self._counts)))
        for start in range(0, len(points), step):
            rows = slice(start, start + step)
            self.cells[:, rows] = self._cells(points[rows], own[rows]).T
        self.sizes = np.concatenate(self._sizes)
        self._mixing = self._mixing_matrix() if self._mixtures else None

    def _mixing_matrix(self) -> Any:
        from scipy.sparse import csr_array  # slow to import, and needed only for ties

        weights, cells, members = map(np.concatenate, zip(*self._mixtures, strict=True))
        plain = len(self._group) + len(self._counts)
        return csr_array((weights, (cells - plain, members)), (len(self.sizes) - plain, plain))

    def cell_means(self, y: Array) -> Array:
        if len(self._counts) == len(y) and self._mixing is None:
            return y
        sums = np.add.reduceat(y[self._order], self._starts)
        mixed = [] if self._mixing is None else [self._mixing @ np.vstack([y, sums])]
        return np.vstack([y, sums / self._counts[:, None], *mixed])

    def _nearest(self, points: Array) -> tuple[Indices, Indices]:
        """The nearest groups and their rank, tied ones alike, through the end of the last tie."""
        everyone, count = len(self._counts), self._k + 1
        while True:
            near, distances, beyond = self._search.nearest(points, min(count, everyone))
            reach = distances[:, :-1] * (1 + TIE)
            farther = distances[:, 1:] > reach
            ends = farther[:, self._k - 1 :] & (beyond[:, None] > reach[:, self._k - 1 :])
            if count >= everyone or ends.any(axis=1).all():
                break
            count *= 2
        if farther.all():
            return near, np.broadcast_to(np.arange(near.shape[1]), near.shape)
        rank = np.column_stack([np.zeros(len(near), np.intp), np.cumsum(farther, axis=1)])
        return np.sort(rank * everyone + near, axis=1) % everyone, rank

    def _cells(self, points: Array, own: Indices) -> Indices:
        n, k = len(self._group), self._k
        near, rank = self._nearest(points)
        width = near.shape[1]
        if len(self._counts) == n and not (self._share and (rank[:, -1] < width - 1).any()):
            cells = self._order[near[:, :k]]
            if ((own < 0) | (cells[:, 0] == own)).all():
                return cells

        twins = near == np.where(own < 0, -1, self._group[own])[:, None]
        members = self._counts[near] - twins
        before = np.cumsum(members, axis=1) - members + (own >= 0)[:, None]
        places = np.clip(k - before, 0, members)
        tie = np.arange(len(near))[:, None] * width + (rank if self._share else np.arange(width))
        sizes = np.bincount(tie.ravel(), members.ravel())
        used = np.bincount(tie.ravel(), places.ravel()) > 0
        mixed = (twins | (sizes[tie] != members)) & used[tie] & (members > 0)
        cells = np.where(self._counts[near] == 1, self._order[self._starts[near]], n + near)
        if mixed.any():
            ties, index = np.unique(tie[mixed], return_inverse=True)
            cells[mixed] = new = sum(map(len, self._sizes)) + index
            weights, itself = 1 / sizes[ties][index], twins[mixed]
            rows = np.r_[new, new[itself]]
            columns = np.r_[n + near[mixed], own[np.nonzero(mixed)[0]][itself]]
            self._mixtures.append((np.r_[weights, -weights[itself]], rows, columns))
            self._sizes.append(sizes[ties])
        cells, places = np.column_stack([own, cells]), np.column_stack([own >= 0, places])
        return np.repeat(cells.ravel(), places.ravel()).reshape(-1, k)
