"""The tables of a study, and the comparisons that can be read from them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from biasvar.arrays import Indices
from biasvar.errors import StudyError, suggest
from biasvar.labels import find_label, is_tuned, label
from biasvar.measures.resampling import BINS
from biasvar.results.estimate import Estimate
from biasvar.results.ranking import rankings

# From a scenario, a method, and the labels and points that are wanted, if not all.
PointReader = Callable[[str, str, Collection[str] | None, Indices | None], pd.DataFrame]


class Difference(NamedTuple):
    estimate: float
    se: float


class Tables:
    """`table` has a row per grid value and source, and `pointwise` one for each point too."""

    def __init__(
        self,
        table: pd.DataFrame,
        jackknife: pd.DataFrame | Callable[[], pd.DataFrame],
        points: PointReader,
    ) -> None:
        self.table, self._jackknife, self._points = table, jackknife, points
        self.estimates = lru_cache(maxsize=32)(self._estimates)
        # A report asks for the same rows many times over, and pandas takes milliseconds for each.
        self._selected: dict[tuple[str, str, str | None], pd.DataFrame] = {}

    @cached_property
    def jackknife(self) -> pd.DataFrame:
        return self._jackknife() if callable(self._jackknife) else self._jackknife

    def points(
        self,
        scenario: str,
        method: str,
        labels: Collection[str] | None = None,
        points: Indices | None = None,
    ) -> pd.DataFrame:
        """One pair's part of `pointwise`; only the `labels` and `points` named, if any are."""
        self.rows(scenario, method)  # refuses unknown names
        return self._points(scenario, method, labels, points)

    @cached_property
    def _pairs(self) -> dict[Any, Any]:
        return self.table.groupby(["scenario", "method"], sort=False).indices

    @cached_property
    def _left_out(self) -> dict[Any, Any]:
        return {(r.scenario, r.method, r.label): r for r in self.jackknife.itertuples()}

    @cached_property
    def pointwise(self) -> pd.DataFrame:
        return pd.concat([self.points(*pair) for pair in self._pairs], ignore_index=True)

    def rows(self, scenario: str, method: str, source: str | None = None) -> pd.DataFrame:
        """One row per label: exact or not as `source` says, or else exact where there is one."""
        if (scenario, method) not in self._pairs:
            hint = suggest(f"{scenario}, {method}", (f"{s}, {m}" for s, m in self._pairs))
            raise StudyError(f"there is no method '{method}' in a scenario '{scenario}'; {hint}")
        if (key := (scenario, method, source)) not in self._selected:
            self._selected[key] = self._select(*key)
        return self._selected[key].copy()

    def _select(self, scenario: str, method: str, source: str | None) -> pd.DataFrame:
        rows = self.table.iloc[self._pairs[scenario, method]]
        if not source:
            return rows.drop_duplicates("label")
        return rows[(rows.source == "exact") == (source == "exact")]

    def compared(self, scenario: str) -> str:
        """The column that ranks a scenario's rows: `mse`, or `error` where noise is unknown."""
        return self._compared[scenario]

    @cached_property
    def _compared(self) -> dict[str, str]:
        return dict(zip(self.jackknife.scenario, self.jackknife.compared, strict=True))

    def wording(self, scenario: str) -> tuple[str, ...]:
        """The keys of a scenario's own words under `losses` in the locales."""
        loss = self._losses.get(scenario, "squared")
        return (loss, "table", f"{loss}_table") if self.compared(scenario) == "error" else (loss,)

    @cached_property
    def _losses(self) -> dict[str, str]:
        return dict(zip(self.jackknife.scenario, self.jackknife.get("loss", ()), strict=False))

    def stored(self, row: Any) -> Any:
        """Its row of `jackknife`."""
        return self._left_out[row.scenario, row.method, row.label]

    def risk(self, row: Any) -> float:
        return float(row[self.compared(row.scenario)])

    def common_source(self, scenario: str, methods: Iterable[str]) -> str:
        """Exact rows are compared only with each other: a simulation shares its luck among all."""
        exact = all((self.rows(scenario, method).source == "exact").all() for method in methods)
        return "exact" if exact else "simulated"

    def setting(self, row: Any) -> tuple[str, str]:
        """A row's parameter and label, a relative λ told from an absolute one."""
        names = (self.named(row, name) for name in row.parameter.split(","))
        return ",".join(names), row.label

    def named(self, row: Any, parameter: str) -> str:
        """One of a row's parameters, likewise."""
        relative = self.stored(row).relative
        return "relative_lambda" if relative and parameter == "lambda" else parameter

    def row(
        self, scenario: str, method: str, value: Any = "best", source: str | None = None
    ) -> Any:
        """The row of a grid value, of `tuned` or `tuned:cv`, or of the `best` if f were known.

        A setting of a crossed grid is its label, or a mapping such as {"C": 1, "gamma": 0.5}.
        """
        rows = self.rows(scenario, method, source)
        labels = rows.label.tolist()
        if (found := find_label(value, labels)) is not None:
            return rows.iloc[labels.index(found)]
        if value not in ("best", None):
            raise StudyError(f"{method} has no value {label(value)}; {suggest(value, labels)}")
        grid = [i for i, name in enumerate(labels) if not is_tuned(name)]
        if np.isinf(risks := rows[self.compared(scenario)].to_numpy()[grid]).all():
            risks = rows.infinite_fits.iloc[grid]
        return rows.iloc[grid[risks.argmin()]]

    def difference(self, scenario: str, first: Any, second: Any) -> Difference:
        """The error of `first` less that of `second`, with its paired standard error.

        Each is (method, value), or a method's name for its best value.
        """
        settings = ((s,) if isinstance(s, str) else s for s in (first, second))
        return self.between(*(self.row(scenario, *setting) for setting in settings))

    def gain(self, smaller: str, larger: str, method: str) -> Estimate | None:
        """How much a method's best error falls from one n to another, on one table."""
        rows = [self.row(scenario, method) for scenario in (smaller, larger)]
        if not all(np.isfinite(row.error) for row in rows):
            return None
        one, other = (self.estimates(row.scenario, method, "simulated")[row.label] for row in rows)
        units = self._left_out[smaller, method, rows[0].label].units
        return one.beside(other, paired=len(one.at_points) == len(other.at_points) == units)

    def as_drawn(self) -> "Tables":
        """With a table's `error` and `bias2_noise` in the places of `mse` and `bias2`."""
        if not (resampled := self.table.source == "resampled").any():
            return self
        table = self.table.copy()
        for place, own in (("mse", "error"), ("bias2", "bias2_noise")):
            for suffix in ("", "_se"):
                table[place + suffix] = table[place + suffix].mask(resampled, table[own + suffix])
        return Tables(table, self.jackknife, self._points)

    def between(self, a: Any, b: Any) -> Difference:
        """The same for two rows."""
        exact = a.source == b.source == "exact"
        if a.name == b.name or (exact and self.draws(a) == 1):
            return Difference(self.risk(a) - self.risk(b), 0.0)
        if not np.isfinite(unbounded := self.risk(a) - self.risk(b)):
            return Difference(unbounded, np.nan)
        # Both simulated, on the same replicates, so that their common error cancels.
        source = "exact" if exact else "simulated"
        one, other = (self.estimates(r.scenario, r.method, source)[r.label] for r in (a, b))
        gap = one.minus(other)
        return Difference(gap.mean, gap.se)

    def draws(self, row: Any) -> int:
        """Of its scenario, which the row is a mean over."""
        draws = getattr(self.stored(row), "draws", 1)
        return int(draws) if draws > 1 else 1

    def _estimates(self, scenario: str, method: str, source: str) -> dict[str, Estimate]:
        """The risk of each label, where it is finite. An exact one has only its draws' luck."""
        rows = self.rows(scenario, method, source)
        stored = [self._left_out[scenario, method, name] for name in rows.label.tolist()]
        # A risk that is exact owes nothing to the points on which other methods are tested.
        at_points = np.zeros((len(rows), stored[0].sampled_points))
        if stored[0].sampled:
            points = self.points(scenario, method)
            points = points[points.source == "simulated"]
            at_points = (points.bias2 + points.variance).to_numpy().reshape(len(rows), -1)
        first = self.rows(scenario, method, "simulated").iloc[0]
        estimates, R = {}, int(first.replicates) * self.draws(first)
        resampled = rows.source.iloc[0] == "resampled"
        for own, risk, at in zip(stored, rows[self.compared(scenario)], at_points, strict=True):
            luck: tuple[Any, ...] = (at,)
            if resampled:
                luck = own.at_units, own.contrasts.reshape(BINS, -1)
            if np.isfinite(risk):
                left_out = own.exact_left_out if source == "exact" else own.left_out
                estimates[own.label] = Estimate(risk, R, left_out, *luck)
        return estimates

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The methods at their best settings, and then the tuned ones, each `ranking` apart."""
        return self.summary_of(scenario for scenario, _ in self._pairs)

    def summary_of(self, scenarios: Iterable[str]) -> pd.DataFrame:
        """Its rows for these scenarios, which owe nothing to the others."""
        methods = defaultdict(list)
        for scenario, method in self._pairs:
            methods[scenario].append(method)
        lines = [
            line
            for name in dict.fromkeys(scenarios)
            for line in rankings(self, name, methods[name])
        ]
        return pd.DataFrame(lines).astype({"replicates": "Int64"})
