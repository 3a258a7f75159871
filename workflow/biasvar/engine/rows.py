"""An experiment's estimates as rows of the study's tables."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.arrays import IntegerArray

from biasvar.arrays import Indices, one_thread
from biasvar.engine.measured import Records, measure_rows
from biasvar.engine.settings import with_settings
from biasvar.engine.shards import Shard, combined
from biasvar.engine.simulation import Simulation
from biasvar.labels import is_number
from biasvar.measures.averages import LISTED
from biasvar.measures.base import Pointwise
from biasvar.sources.additive import AdditiveNoise
from biasvar.sources.base import KnownTruth
from biasvar.sources.resampled import Resampled
from biasvar.study.resolved import MethodSpec

# Every table has these, empty where they do not apply. A measure's other estimates follow them.
COLUMNS = (
    *("bias2", "variance", "noise", "mse", "error", "bias2_se", "variance_se", "mse_se"),
    *("df", "df_se", "replicates", "nonzero", "nonzero_se", "error_se"),
    *("train_error", "train_error_se"),
)
MOST_POINTWISE = 1_000_000  # rows of one pair that are stored; more are worked out when asked for


class Rows:
    """The rows of one method on one scenario, the grid in the order that it was written."""

    def __init__(
        self,
        names: tuple[str, str],
        spec: MethodSpec,
        simulation: Simulation,
        shards: Iterable[Shard],
    ) -> None:
        self._pair, self._names = names, dict(zip(("scenario", "method"), names, strict=True))
        self._spec, self._simulation, experiment = spec, simulation, simulation.experiment
        self._source, self._decomposition = experiment.source, simulation.decomposition
        self._summed, self._estimates = combined(simulation, shards)
        self._drawn = self._decomposition.source if self._decomposition else "simulated"
        tuned = len(experiment.rules)
        self._order = [*spec.order, *range(len(spec.values), experiment.rows)]
        values = [value if is_number(value) else np.nan for value in spec.values]
        self._values = np.array(values + [np.nan] * tuned, float)
        self._labels = np.array(spec.labels, dtype=object)

    def _keys(self, source: str, rows: list[int]) -> dict[str, Any]:
        sources = np.full(len(rows), source, dtype=object)
        return {"value": self._values[rows], "label": self._labels[rows], "source": sources}

    def table(self) -> pd.DataFrame:
        simulated = {"replicates": np.full(len(self._order), self._summed.counts.sum())}
        for name, (value, se, _) in self._estimates.items():
            if name.startswith(LISTED):
                continue
            simulated |= {name: value} if se is None else {name: value, f"{name}_se": se}
        blocks = [(self._drawn, self._order, simulated)]
        if exact := self._simulation.exact():
            blocks.insert(0, ("exact", self._spec.order, exact))
        empty, names = np.full(len(self._order), np.nan), dict.fromkeys([*COLUMNS, *simulated])
        stacked = _stacked(
            self._keys(source, rows) | {name: own.get(name, empty)[rows] for name in names}
            for source, rows, own in blocks
        )
        unknown = np.isnan(counts := stacked["replicates"])
        stacked["replicates"] = IntegerArray(np.where(unknown, 0, counts).astype("int64"), unknown)
        words = self._names | {"parameter": self._spec.parameter}
        columns = {k: np.full(len(counts), v, dtype=object) for k, v in words.items()} | stacked
        return with_settings(pd.DataFrame(columns, copy=False), self._spec, stacked["label"])

    def measures(self) -> list[tuple[Any, ...]]:
        return measure_rows(self._pair, self._spec, self._estimates)

    def records(self) -> list[Records]:
        return [Records(self._pair, self._spec, self._summed.records)]

    def jackknife(self) -> pd.DataFrame:
        """What methods are ranked by, with each group left out; paired errors follow from it."""
        source, decomposition = self._source, self._decomposition
        assert decomposition
        left_out = self._estimates[decomposition.compared].left_out
        assert left_out is not None
        luck = decomposition.shared_luck(self._summed.sums[decomposition.tally.name])
        return pd.DataFrame(
            {
                **self._names,
                "label": self._labels[self._order],
                "sampled": decomposition.sampled,
                "sampled_points": source.shape.m
                if isinstance(source, KnownTruth) and source.sampled
                else 0,
                "relative": self._spec.params.get("relative") is True,
                "heavy": isinstance(source, AdditiveNoise) and source.law.df <= 4,
                "units": len(source.sizes) if isinstance(source, Resampled) else 0,
                "n": source.shape.n,
                "p": source.shape.p,
                "loss": source.loss.name,
                "compared": decomposition.compared,
                "left_out": list(left_out[self._order]),
                **{name: [own[v].ravel() for v in self._order] for name, own in luck.items()},
            }
        )

    @cached_property
    def stores_points(self) -> bool:
        """Not where the points are anonymous and the estimates do without them, or too many."""
        source = self._source
        assert self._decomposition
        if not isinstance(source, KnownTruth) or (
            source.sampled and not self._decomposition.sampled
        ):
            return False
        sources = 1 + bool(self._simulation.experiment.smoother)
        return sources * len(self._order) * len(source.test.f) <= MOST_POINTWISE

    def pointwise(
        self, labels: Collection[str] | None = None, points: Indices | None = None
    ) -> pd.DataFrame:
        """A row for each label, source and test point, or for those that are named."""
        assert self._decomposition
        X, f = np.empty((0, 0)), np.empty(0)  # a table has no points at which f is known
        if isinstance(self._source, KnownTruth):
            X, f = self._source.test.X, self._source.test.f
        points = np.arange(len(f)) if points is None else points
        wanted = [v for v in self._order if labels is None or self._labels[v] in labels]

        def block(source: str, each: Iterator[Pointwise]) -> dict[str, Any]:
            rows = zip(range(max(wanted, default=-1) + 1), each, strict=False)
            chosen = set(wanted)
            kept = {v: [part[points] for part in row] for v, row in rows if v in chosen}
            order = [v for v in wanted if v in kept]
            parts = np.reshape([kept[v] for v in order], (len(order), 3, len(points)))
            keys = self._keys(source, order)
            return keys | dict(zip(Pointwise._fields, parts.swapaxes(0, 1), strict=True))

        sums = self._summed.sums[self._decomposition.tally.name]
        with one_thread():
            stacked = _stacked(
                [
                    block("exact", self._decomposition.exact_pointwise()),
                    block("simulated", self._decomposition.pointwise(sums)),
                ]
            )
        count = len(stacked["label"])
        row = np.repeat(np.arange(count), len(points))
        columns: dict[str, Any] = {k: pd.array([v], "str")[0 * row] for k, v in self._names.items()}
        columns["value"] = stacked.pop("value")[row]
        columns |= {k: pd.array(stacked.pop(k), "str")[row] for k in ("label", "source")}
        columns |= {"point": np.tile(points, count), "signal": np.tile(f[points], count)}
        columns |= {name: values.ravel() for name, values in stacked.items()}
        if X.shape[1] == 1:
            columns["x"] = np.tile(X[points, 0], count)
        return pd.DataFrame(columns, copy=False)


def _stacked(blocks: Iterable[dict[str, Any]]) -> dict[str, Any]:
    blocks = list(blocks)
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
