"""The tables of a study, and the comparisons that can be read from them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from biasvar.arrays import Spec
from biasvar.decomposition.estimates import Decomposition, standard_error
from biasvar.decomposition.problem import Problem
from biasvar.errors import StudyError, suggest
from biasvar.study.labels import TUNED, is_number, label

CLEAR = 2  # standard errors beyond which a gap is called clear


class Rows:
    """The rows of one method on one scenario, the grid in the order that it was written."""

    def __init__(
        self, names: tuple[str, str], spec: Spec, problem: Problem, parts: list[Decomposition]
    ) -> None:
        self._scenario, self._parts, self._parameter = problem.scenario, parts, spec["parameter"]
        self._relative = spec["params"].get("relative") is True
        self._names = dict(zip(("scenario", "method"), names, strict=True))
        self._order = [*spec["order"], len(spec["values"])]
        self._values = np.array(
            [v if is_number(v) else np.nan for v in [*spec["values"], None]], float
        )
        labels = [label(value) if spec["parameter"] else "" for value in spec["values"]]
        self._labels = np.array([*labels, TUNED], dtype=object)

    def _stacked(self, columns: Callable[[Decomposition], dict[str, Any]]) -> dict[str, Any]:
        blocks = []
        for part in self._parts:
            rows = self._order[: len(part.bias2)]
            block = {"value": self._values[rows], "label": self._labels[rows]}
            block["source"] = np.full(len(rows), part.source, dtype=object)
            for name, values in columns(part).items():
                block[name] = values[rows] if np.ndim(values) else np.full(len(rows), values, float)
            blocks.append(block)
        return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}

    def table(self) -> pd.DataFrame:
        noise = np.mean(self._scenario.measured.sd**2)

        def columns(part: Decomposition) -> dict[str, Any]:
            def se(name: str, at_points: Any = None) -> Any:
                if part.source == "exact":
                    return np.nan
                return standard_error(
                    part.left_out[name], at_points if self._scenario.sampled else None
                )

            bias2, variance = part.bias2.mean(axis=1), part.variance.mean(axis=1)
            return {
                "bias2": bias2,
                "variance": variance,
                "noise": noise,
                "mse": bias2 + variance,
                "error": noise + (bias2 + variance),
                "bias2_se": se("bias2", part.bias2),
                "variance_se": se("variance", part.variance),
                "mse_se": se("mse", part.bias2 + part.variance),
                "df": part.df,
                "df_se": se("df"),
                "replicates": part.replicates,
                "nonzero": part.nonzero,
                "nonzero_se": se("nonzero"),
            }

        stacked = self._stacked(columns)
        stacked["replicates"] = pd.array(stacked["replicates"], dtype="Int64")
        return pd.DataFrame({**self._names, "parameter": self._parameter, **stacked})

    def pointwise(self) -> pd.DataFrame:
        X, f, _ = self._scenario.measured
        stacked = self._stacked(
            lambda p: {k: getattr(p, k) for k in ("mean_fit", "bias2", "variance")}
        )
        keys = pd.DataFrame(
            {**self._names, **{k: stacked.pop(k) for k in ("value", "label", "source")}}
        )
        points = {"point": np.arange(len(f)), "signal": f}
        frame = keys.take(np.repeat(keys.index, len(f))).reset_index(drop=True)
        frame = frame.assign(
            **{name: np.tile(values, len(keys)) for name, values in points.items()}
        )
        frame = frame.assign(**{name: values.ravel() for name, values in stacked.items()})
        return frame.assign(x=np.tile(X[:, 0], len(keys))) if X.shape[1] == 1 else frame

    def jackknife(self) -> pd.DataFrame:
        """The mse with each group left out, from which paired errors follow."""
        mse = list(self._parts[-1].left_out["mse"][self._order[: len(self._parts[-1].bias2)]])
        labels = self._labels[self._order[: len(mse)]]
        return pd.DataFrame(
            {
                **self._names,
                "label": labels,
                "sampled": self._scenario.sampled,
                "relative": self._relative,
                "mse": mse,
            }
        )


class Difference(NamedTuple):
    estimate: float
    se: float


class Tables:
    """`table` has a row per grid value and source, and `pointwise` one for each point too."""

    def __init__(
        self,
        table: pd.DataFrame,
        jackknife: pd.DataFrame,
        points: Callable[[str, str], pd.DataFrame],
    ) -> None:
        self.table, self.jackknife, self._points = table, jackknife, points

    def points(self, scenario: str, method: str) -> pd.DataFrame:
        """One pair's part of `pointwise`."""
        self.rows(scenario, method)  # refuses unknown names
        return self._points(scenario, method)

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
        """One row per label: from `source`, or else exact where there is such a row."""
        if (scenario, method) not in self._pairs:
            hint = suggest(f"{scenario}, {method}", (f"{s}, {m}" for s, m in self._pairs))
            raise StudyError(f"there is no method '{method}' in a scenario '{scenario}'; {hint}")
        rows = self.table.iloc[self._pairs[scenario, method]]
        return rows[rows.source == source] if source else rows.drop_duplicates("label")

    def common_source(self, scenario: str, methods: Iterable[str]) -> str:
        """Exact rows are compared only with each other: a simulation shares its luck among all."""
        exact = all((self.rows(scenario, method).source == "exact").all() for method in methods)
        return "exact" if exact else "simulated"

    def setting(self, row: Any) -> tuple[str, str]:
        """A row's parameter and label, a relative λ told from an absolute one."""
        relative = self._left_out[row.scenario, row.method, row.label].relative
        return "relative_lambda" if relative else row.parameter, row.label

    def row(
        self, scenario: str, method: str, value: Any = "best", source: str | None = None
    ) -> Any:
        """The row of a grid value, of `tuned`, or of the `best` value if f were known."""
        rows = self.rows(scenario, method, source)
        labels = rows.label.tolist()
        if label(value) in labels:
            return rows.iloc[labels.index(label(value))]
        if value not in ("best", None):
            raise StudyError(f"{method} has no value {label(value)}; {suggest(value, labels)}")
        return rows.iloc[np.where(rows.label == TUNED, np.inf, rows.mse).argmin()]

    def difference(self, scenario: str, first: Any, second: Any) -> Difference:
        """mse(first) − mse(second) with its paired standard error.

        Each is (method, value), or a method's name for its best value.
        """
        settings = ((s,) if isinstance(s, str) else s for s in (first, second))
        return self._difference(*(self.row(scenario, *setting) for setting in settings))

    def _difference(self, a: Any, b: Any) -> Difference:
        if a.name == b.name or a.source == b.source == "exact":
            return Difference(float(a.mse - b.mse), 0.0)
        # Both simulated, on the same replicates, so that their common error cancels.
        a, b = (
            r if r.source != "exact" else self.row(r.scenario, r.method, r.label, "simulated")
            for r in (a, b)
        )
        one, other = (self._left_out[row.scenario, row.method, row.label] for row in (a, b))
        at_points = self._mse_at_points(a) - self._mse_at_points(b) if one.sampled else None
        return Difference(
            float(a.mse - b.mse), float(standard_error(one.mse - other.mse, at_points))
        )

    def _mse_at_points(self, row: Any) -> Any:
        points = self.points(row.scenario, row.method)
        points = points[points.label == row.label]
        return (points.bias2 + points.variance).to_numpy()

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each method's best setting if f were known, and its tuned row, against the winner."""
        lines = []
        for scenario, methods in pd.DataFrame(list(self._pairs)).groupby(0, sort=False)[1]:
            source = self.common_source(str(scenario), methods)
            oracles = (self.row(str(scenario), method) for method in methods)
            best = [self.row(row.scenario, row.method, row.label, source) for row in oracles]
            best.sort(key=lambda row: row.mse)
            winner = best[0]
            for row in best:
                own = self.rows(row.scenario, row.method)
                floor = 1 if row.parameter == "k" else 0  # nothing lies beyond it
                ends = {own.value.min(), own.value.max()} - {floor}
                edge = own.value.count() > 1 and row.value in ends
                for shown in [row, *(tuned for _, tuned in own[own.label == TUNED].iterrows())]:
                    gap, se = self._difference(shown, winner)
                    lines.append(
                        {
                            **shown,
                            "best": shown is winner,
                            "at_edge": bool(edge and shown is row),
                            "gap": gap,
                            "gap_se": se,
                            "clear": bool(abs(gap) > CLEAR * se + 1e-9 * abs(winner.mse)),
                        }
                    )
        return pd.DataFrame(lines).astype({"replicates": "Int64"})
