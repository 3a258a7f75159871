"""What every job shares: the frozen plan, and a log that names the cause of a failure."""

import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any

from biasvar.errors import BiasvarError
from biasvar.plan import Plan
from biasvar.storage.layout import STUDY, Layout

FAILED = "FAILED: "
_parsed: dict[Path, tuple[bytes, Plan]] = {}


def frozen(folder: Path) -> Layout:
    """The plan that is in the folder now. It is parsed once: that can outlast a job."""
    content, place = b"", folder.resolve()
    with suppress(OSError):
        content = (folder / STUDY).read_bytes()
    if place not in _parsed or _parsed[place][0] != content:
        _parsed[place] = content, Layout.read(folder).study
    return Layout(folder, _parsed[place][1])


@contextmanager
def job(snakemake: Any) -> Iterator[Layout]:
    """Jobs read study.json and never the study file, which may be edited while they wait."""
    start = time.process_time()
    with Path(snakemake.log[0]).open("w", encoding="utf-8") as log, redirect_stderr(log):
        try:
            yield frozen(Path(snakemake.params.folder))
        except Exception as error:
            expected = isinstance(error, BiasvarError | OSError | MemoryError)
            if not expected or error.__cause__:
                traceback.print_exc()
            print(FAILED + (str(error) if expected else repr(error)), file=log)
            sys.exit(1)
        print(f"done, in {time.process_time() - start:.2f} s of CPU time", file=log)


def still_wanted(layout: Layout) -> None:
    """A job that outlived its killed run must not write over the results of a newer one."""
    if frozen(layout.folder).study.render.key != layout.study.render.key:
        raise BiasvarError("a newer run has taken over this folder")
