"""Care of a study's folder: what is out of date, what is ours to delete, and who may write."""

import json
import os
import sys
from functools import cached_property
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from biasvar.errors import BiasvarError
from biasvar.storage.files import UNFINISHED, write
from biasvar.storage.layout import SIGNATURE, STUDY, Layout
from biasvar.storage.parquet import description


def lock(folder: Path) -> BaseFileLock:
    """The system releases it however the run ends, so there is nothing to unlock by hand."""
    folder.mkdir(parents=True, exist_ok=True)
    held = FileLock(folder.resolve() / ".lock", is_singleton=True, thread_local=False)
    try:
        held.acquire(timeout=0)
    except Timeout:
        raise BiasvarError(
            f"another run is at work in {folder.resolve()}; wait, or stop it"
        ) from None
    return held


def _is_ours(path: Path, folder: Path) -> bool:
    """study.json may be anyone's, and a user may put their own picture in a figure's place."""
    if not path.is_relative_to(folder) or ".." in path.relative_to(folder).parts:
        return False
    figure = path.parent == folder / "figures" and path.is_file()
    return not figure or SIGNATURE.encode() in path.read_bytes()


class Folder:
    """Every derived file in the folder belongs to its study.json: `begin` sees to that."""

    def __init__(self, planned: Layout) -> None:
        self.planned, self._wanted = planned, planned.derived()
        self._earlier: dict[Path, str] = {}
        self.begun, folder = False, planned.folder
        if (folder / STUDY).exists():
            earlier = Layout.read(folder)
            self._refuse_another_study(earlier)
            self._earlier = {p: key for p, key in earlier.derived().items() if _is_ours(p, folder)}
        for path in self._wanted.keys() - self._earlier.keys():
            if path.exists():
                raise BiasvarError(
                    f"{path.resolve()} is in the way, and no {STUDY} there shows that biasvar "
                    "wrote it; move it, or write elsewhere"
                )

    def _refuse_another_study(self, earlier: Layout) -> None:
        mine, theirs = self.planned.study, earlier.study
        if theirs["path"] == mine["path"] or theirs["relative_path"] == self._relative_path():
            return
        if theirs["key"] == mine["key"]:  # a copy, with the same results
            return
        held = f"{self.planned.folder.resolve()} holds the results of another file of the same name"
        if Path(theirs["path"]).exists():
            raise BiasvarError(f"{held}, {theirs['path']}; rename one of them, or write elsewhere")
        print(f"{held}, {theirs['path']}, which is gone. Its fits are kept.", file=sys.stderr)

    def _relative_path(self) -> str:
        return os.path.relpath(self.planned.study["path"], self.planned.folder.resolve())

    def is_stale(self, path: Path) -> bool:
        """Whether a file is there but made from something else, or damaged."""
        if not path.exists():
            return False
        key = self._wanted.get(path, path.stem)
        if path in self._wanted and self._earlier.get(path) != key:
            return True
        return path.suffix == ".parquet" and description(path).get("key") != key

    @cached_property
    def stale(self) -> set[Path]:
        return set(filter(self.is_stale, [*self._wanted, *self.planned.all_shards()]))

    def is_complete(self) -> bool:
        return not (self.stale or self.missing())

    def missing(self) -> list[Path]:
        return [path for path in [*self._wanted, *self.planned.all_shards()] if not path.exists()]

    def begin(self) -> None:
        """Delete what we wrote and no longer holds, and only then record the new plan."""
        folder = self.planned.folder
        self._lock = lock(folder)
        drafts = [
            path
            for depth in ("", "*/", "fits/*/*/")
            for path in folder.glob(f"{depth}{UNFINISHED}*")
        ]
        dropped = self._earlier.keys() - self._wanted.keys()
        # In reverse, decomposition.parquet goes before the tables that it vouches for.
        for path in [
            *(p for p in reversed(self._wanted) if p in self.stale),
            *self.stale,
            *dropped,
            *drafts,
        ]:
            path.unlink(missing_ok=True)
        write(
            folder / STUDY,
            json.dumps(self.planned.study | {"relative_path": self._relative_path()}, indent=1),
        )
        self.begun = True
