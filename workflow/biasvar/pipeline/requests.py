"""The request of each planned shard, as the fit rule looks it up."""

import math
from collections.abc import Iterable
from pathlib import Path

from biasvar.methods import BUILT_IN
from biasvar.pipeline.resources import MOST_THREADS, QUICK_SECONDS, Needs, needs
from biasvar.storage.layout import Layout

WORKER_SECONDS = 3  # of work, twice what a worker takes to start


class Requests:
    def __init__(self, layouts: Iterable[Layout]) -> None:
        self._shards = {
            path: (layout, pair, shard)
            for layout in layouts
            for pair in layout.study.pairs
            for path, shard in layout.shards(pair).items()
        }

    def needs(self, shard: Path | str, attempt: int = 1, cores: int = MOST_THREADS) -> Needs:
        _, pair, replicates = self._shards[Path(shard)]
        return needs(pair.schedule, replicates, attempt, cores)

    def is_quick(self, shard: Path | str) -> bool:
        """Whether it may share a cluster job. A group fails as one, so users' estimators do not."""
        return self._is_built_in(shard) and self.needs(shard).seconds < QUICK_SECONDS

    def threads_here(self, shard: Path | str, cores: int) -> int:
        """On one machine, a few short jobs also take the cores that would be idle.

        Only a built-in's time is known well enough to tell that starting workers will pay.
        """
        own = self.needs(shard)
        if not self._is_built_in(shard):
            return own.threads
        _, pair, replicates = self._shards[Path(shard)]
        spare, worth = cores // len(self._shards), math.ceil(own.seconds / WORKER_SECONDS)
        return max(own.threads, min(spare, worth, len(pair.schedule.parts(replicates))))

    def _is_built_in(self, shard: Path | str) -> bool:
        layout, pair, _ = self._shards[Path(shard)]
        return layout.study.methods[pair.method].spec.kind in BUILT_IN
