"""f̂: a method fitted to a batch, for every grid value and replicate.

For classes, y (points, replicates) holds class numbers 0 … K − 1, as floats, and predictions have
an axis of all K classes before the replicates, for two classes as well:

    a learner's row    (points, K, replicates)
    `Fits.at`          (rows, points, K, replicates)

They are probabilities, or 1 for the predicted class where the loss needs no more, and 0 for a class
that the sample lacks. A source asks for them with `Method.for_classes`. A loss takes the axis away.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from biasvar.arrays import Array, Indices
from biasvar.batch import Batch, Design, Where, replicate_major
from biasvar.errors import FitError
from biasvar.methods.base import Learner, Method, Report, Reporter, Task
from biasvar.methods.origin import Origin

T = TypeVar("T")
WIDE = 256  # coordinates, beyond which it pays to skip those that are 0
SPARSE = 1 / 5  # the share of them that are not, below which it pays to skip them one by one


class Fits(ABC):
    """A row for each grid value, and then one for each rule that has chosen among them."""

    choices: Sequence[Indices] = ()  # for each rule, a grid row for each replicate
    grid: "Fits | None" = None  # those that the rules chose among
    learner: Learner  # of a grid's fits

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._made: dict[Any, Any] = {}

    def once(self, make: Callable[..., T], *arguments: Any) -> T:
        """make(self, *arguments), for the rules or measures that share it."""
        if (key := (make, *arguments)) not in self._made:
            self._made[key] = make(self, *arguments)
        return self._made[key]

    def tuned(self, choices: Sequence[Indices]) -> "Fits":
        """`with_choices`, which remembers them."""
        fits = self.with_choices(choices)
        fits.choices, fits.grid = choices, self
        return fits

    @abstractmethod
    def at(self, where: Where) -> Array:
        """Predictions, (rows, points, replicates)."""

    @abstractmethod
    def at_some(self, where: Where, points: Indices) -> Array:
        """`at(where)[:, points]`, without holding the others."""

    @abstractmethod
    def with_choices(self, choices: Sequence[Indices]) -> "Fits":
        """With a further row for each choice of a grid value per replicate."""

    @property
    def coefficients(self) -> Array:
        """β and then the intercept, (rows, p + 1, replicates), if the method has them."""
        raise NotImplementedError

    @property
    def has_coefficients(self) -> bool:
        return False

    @property
    def numbers(self) -> dict[str, Array]:
        """The further numbers that a user's function returned, each (rows, replicates)."""
        return {}


class Prepared(NamedTuple):
    """A learner predicts at one list of points; `places` says where each set lies in it."""

    learner: Learner
    places: dict[Where, slice]


class Fitter:
    """Fits batches. What a learner works out from a shared design, it works out once."""

    def __init__(self, method: Method, origin: Origin) -> None:
        self.method, self.origin = method, origin
        self._prepared: WeakKeyDictionary[Design, Prepared] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return Fitter, (self.method, self.origin)  # a worker prepares its own learners

    def fit(self, batch: Batch) -> Fits:
        """The work is done when the fits are first read."""
        if not self.method.has_coefficients:
            return self.predict(batch)
        if batch.design.shared:
            learner = self.prepare(batch.design).learner
        else:
            X = self.origin.taken_from(batch.design.X)
            learner = _naming_replicate(batch, partial(self.method.learner, Task(X, X[:0], False)))
        solve = partial(_naming_replicate, batch, lambda: learner.coefficients(batch.y()))
        fits = LinearFits(batch, solve, self.origin)
        fits.learner = learner
        return fits

    def predict(self, batch: Batch) -> "Predictions":
        learner, places = self.prepare(batch.design)
        if isinstance(learner, Reporter):
            report = partial(learner.report, batch.y(), batch.seeds)
            fits: Predictions = Reported(batch, places, _naming_replicate(batch, report))
        else:
            seeds = batch.seeds if self.method.draws else None
            rows = partial(_naming_replicate, batch, lambda: learner.predict(batch.y(), seeds))
            fits = Predictions(batch, places, rows)
        fits.learner = learner
        return fits

    def prepare(self, design: Design) -> Prepared:
        if not design.shared:
            return self._prepare(design)
        if design not in self._prepared:
            self._prepared[design] = self._prepare(design)
        return self._prepared[design]

    def _prepare(self, design: Design) -> Prepared:
        task, places = self._task(design)
        if design.coded:
            task = task._replace(coded=self._task(design.coded)[0], columns=design.columns)
        return Prepared(self.method.learner(task), places)

    def _task(self, design: Design) -> tuple[Task, dict[Where, slice]]:
        X, places, m = design.X, {}, 0
        new = {where: points for where, points in design.points.items() if points is not X}
        for where, points in new.items():
            places[where] = slice(m, m := m + len(points))
        places |= {where: slice(m, m + len(X)) for where in design.points if where not in new}
        stacked = np.vstack(list(new.values())) if len(new) > 1 else next(iter(new.values()), X[:0])
        X, stacked = map(self.origin.taken_from, (X, stacked))
        return Task(X, stacked, len(new) < len(design.points), design.names, design.shared), places


def _naming_replicate(batch: Batch, fit: Callable[[], T]) -> T:
    try:
        return fit()
    except FitError as error:
        error.replicate = batch.replicates[error.replicate]  # a learner knows only the column
        raise


class Predictions(Fits):
    def __init__(
        self, batch: Batch, places: dict[Where, slice], rows: Callable[[], Iterable[Array]]
    ) -> None:
        super().__init__(batch)
        self._places, self._rows = places, rows

    @cached_property
    def _stacked(self) -> Array:
        rows = self._rows()
        return rows if isinstance(rows, np.ndarray) else np.array(list(rows))

    def at(self, where: Where) -> Array:
        return self._stacked[:, self._places[where]]

    def at_some(self, where: Where, points: Indices) -> Array:
        return np.array([row[self._places[where]][points] for row in self._rows()])

    def with_choices(self, choices: Sequence[Indices]) -> "Predictions":
        def rows() -> Array:
            return np.concatenate([self._stacked, chosen(self._stacked, choices)])

        return Predictions(self.batch, self._places, rows)


class Reported(Predictions):
    """A user's function's fits. Its coefficients need not be what it predicts with."""

    def __init__(self, batch: Batch, places: dict[Where, slice], report: Report) -> None:
        super().__init__(batch, places, lambda: report.predictions)
        self._report = report

    @property
    def has_coefficients(self) -> bool:
        return self._report.coefficients is not None

    @property
    def coefficients(self) -> Array:
        assert self._report.coefficients is not None
        return self._report.coefficients

    @property
    def numbers(self) -> dict[str, Array]:
        return self._report.numbers

    def with_choices(self, choices: Sequence[Indices]) -> "Reported":
        def extended(rows: Array) -> Array:
            return np.concatenate([rows, chosen(rows, choices)])

        predictions, coefficients, numbers = self._report
        report = Report(
            extended(predictions),
            None if coefficients is None else extended(coefficients),
            {name: extended(rows) for name, rows in numbers.items()},
        )
        return Reported(self.batch, self._places, report)


class LinearFits(Fits):
    """f̂(x) = xᵀβ + intercept."""

    def __init__(self, batch: Batch, solve: Callable[[], Array], origin: Origin) -> None:
        super().__init__(batch)
        self._solve, self._origin = solve, origin

    @property
    def has_coefficients(self) -> bool:
        return True

    @cached_property
    def coordinates(self) -> Array:
        """β and then the fit at the origin, (rows, p + 1, replicates)."""
        return self._solve()

    @property
    def coefficients(self) -> Array:
        return self._origin.with_intercept(self.coordinates)

    def at(self, where: Where) -> Array:
        return self.at_some(where, slice(None))

    def at_some(self, where: Where, points: Indices | slice) -> Array:
        X = self._origin.taken_from(self.batch.design.points[where][points])
        coordinates = self.coordinates.mT
        fits = _times(coordinates[..., :-1], X)
        fits += coordinates[..., -1:]
        return fits.mT

    def one(self, row: int, column: int) -> "LinearFits":
        own = self.coordinates[row, None, :, column, None]
        return LinearFits(self.batch, lambda: own, self._origin)

    def with_choices(self, choices: Sequence[Indices]) -> "LinearFits":
        def rows() -> Array:
            return np.concatenate([self.coordinates.mT, chosen(self.coordinates, choices).mT]).mT

        return LinearFits(self.batch, rows, self._origin)


def _times(beta: Array, X: Array) -> Array:
    """Xβ, (rows, replicates, points), for β (rows, replicates, p)."""
    rows, replicates, p = beta.shape
    if p > WIDE and replicates > 1 and np.count_nonzero(beta[:, 0]) < SPARSE * rows * p:
        from biasvar.compiled.sparse import sparse_product

        return sparse_product(replicate_major(beta.mT), X.T.copy())
    return (beta.reshape(rows * replicates, p) @ X.T).reshape(rows, replicates, len(X))


def chosen(rows: Array, choices: Sequence[Indices]) -> Array:
    """rows[choice[r], …, r] for each choice and replicate r."""
    if rows.shape[-1] == 1:
        return rows.take(np.concatenate(choices), axis=0)
    picked = rows[np.array(choices), ..., np.arange(rows.shape[-1])]
    return picked.transpose(0, *range(2, rows.ndim), 1)


def stacks(rows: Iterable[Array], most: int) -> Iterator[tuple[slice, Array]]:
    """A learner's rows, which may come all at once or one by one, in stacks of at most `most`."""
    if isinstance(rows, np.ndarray):
        for start in range(0, len(rows), most):
            yield slice(start, start + most), rows[start : start + most]
    else:
        yield from ((slice(v, v + 1), row[None]) for v, row in enumerate(rows))
