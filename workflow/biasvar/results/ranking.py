"""A scenario's methods against their winner, with settings chosen from f and from data apart."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from biasvar.labels import is_tuned
from biasvar.results.contest import Contest
from biasvar.results.edges import at_edge
from biasvar.results.verdict import Verdict, exact_verdict, in_draws

if TYPE_CHECKING:
    from biasvar.results.tables import Tables

ORACLE, TUNED = "oracle", "tuned"
PERFECT = 1e-26  # of the mean f², below which an error is rounding error


def rankings(tables: "Tables", scenario: str, methods: list[str]) -> Iterator[dict[str, Any]]:
    """Each method at its best setting; then, if any is tuned, all that need no knowledge of f."""
    oracles = [tables.row(scenario, method) for method in methods]
    yield from Ranking(tables, ORACLE, oracles).lines()
    from_data = []
    for method in methods:
        rows = tables.rows(scenario, method)
        tuned = [i for i, label in enumerate(rows.label.tolist()) if is_tuned(label)]
        from_data += [rows.iloc[i] for i in ([0] if len(rows) == 1 else tuned)]
    if any(is_tuned(row.label) for row in from_data):
        yield from Ranking(tables, TUNED, from_data).lines()


class Ranking:
    """Rows are exact where they can be. A gap is exact between two such, and else simulated on
    the replicates that both share, so that their common luck cancels."""

    def __init__(self, tables: "Tables", name: str, rows: list[Any]) -> None:
        self._tables, self._name, self._rows = tables, name, rows
        self._contest = cache(self._new_contest)
        # What the formula has already beaten cannot win by luck.
        exact = sorted((row for row in rows if row.source == "exact"), key=tables.risk)
        beaten = {row.name for row in exact[1:]}
        hopefuls = (row for row in rows if row.name not in beaten)
        self.winner = min(hopefuls, key=lambda row: self._risk(row, "simulated"))

    def lines(self) -> list[dict[str, Any]]:
        return sorted(map(self._line, self._rows), key=lambda line: (not line["best"], line["gap"]))

    def _risk(self, row: Any, source: str) -> float:
        if row.source == "exact" != source:
            row = self._tables.row(row.scenario, row.method, row.label, source)
        return self._tables.risk(row)

    def _line(self, row: Any) -> dict[str, Any]:
        tables, winner = self._tables, self.winner
        source = "exact" if row.source == winner.source == "exact" else "simulated"
        risk, least = self._risk(row, source), self._risk(winner, source)
        gap, redrawn = 0.0 if row is winner else risk - least, tables.draws(winner) > 1
        if not np.isfinite(risk):
            se, unstable, verdict = np.nan, False, Verdict(bool(np.isfinite(least)))
        elif source != "exact" or redrawn:
            se, unstable, verdict = self._contest(source).standing(row.method, row.label)
            verdict = in_draws(verdict) if redrawn else verdict
        else:
            se, unstable, verdict = 0.0, False, exact_verdict(gap, least)
        # Without noise a fit can be perfect, and rounding error must not rank those that are.
        if winner.noise == 0 and max(risk, least) < PERFECT * self._mean_square_signal():
            unstable, verdict = False, exact_verdict(0, 0)
        stored, grid = tables.stored(row), tables.rows(row.scenario, row.method)
        return {
            **row,
            "ranking": self._name,
            "best": row is winner,
            "at_edge": not is_tuned(row.label) and at_edge(row, grid, stored.n, stored.p),
            "gap": gap,
            "gap_se": se,
            "unstable": unstable and (row.source != "exact" or redrawn),
            **(Verdict(False) if row is winner else verdict)._asdict(),
        }

    def _mean_square_signal(self) -> float:
        row = self.winner
        return (self._tables.points(row.scenario, row.method, [row.label]).signal ** 2).mean()

    def _new_contest(self, source: str) -> Contest:
        tables, winner = self._tables, self.winner
        rows = [row for row in self._rows if source in ("simulated", row.source)]
        estimates = {row.method: tables.estimates(row.scenario, row.method, source) for row in rows}

        def tried(row: Any) -> list[str]:
            """A setting that a formula or a rule chose owes nothing to the simulation's luck."""
            if is_tuned(row.label) or (row.source == "exact" and tables.draws(row) == 1):
                return [row.label]
            return [label for label in estimates[row.method] if not is_tuned(label)]

        candidates = [
            (row.method, label)
            for row in rows
            for label in tried(row)
            if label in estimates[row.method]
        ]
        heavy = tables.stored(winner).heavy and source != "exact"
        return Contest(estimates, (winner.method, winner.label), candidates, heavy)
