"""The Python that runs Snakemake and its jobs: from any path, and with no code from the results.

Snakemake leaves the interpreter's path unquoted, and lets it import from the working directory,
`.snakemake/scripts` and `.snakemake/pip-deployments`. So it is made to start this module, which
takes Python's own `-m MODULE …` or `SCRIPT`.
"""

import os
import runpy
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from biasvar.cache import redirect_caches
from biasvar.pipeline.forks import collect_seldom
from biasvar.pipeline.warm import WARM

DEPLOYMENTS = ".snakemake/pip-deployments"
PYTHON = shlex.join([sys.executable, "-P", "-m", "biasvar.pipeline.interpreter"])


def pin_python_path() -> None:
    """An empty or relative entry would come to mean the results, after a change of directory."""
    if paths := os.environ.get("PYTHONPATH"):
        absolute = (str(Path(path).absolute()) for path in paths.split(os.pathsep))
        os.environ["PYTHONPATH"] = os.pathsep.join(absolute)


@contextmanager
def starting_early(has_users_code: bool, wanted: bool) -> Iterator[None]:
    """Around `biasvar run`: the jobs' Python loads its libraries while this one loads its own."""
    collect_seldom()
    redirect_caches()
    pin_python_path()
    try:
        if wanted:
            WARM.begin_early(has_users_code)
        yield
    finally:
        WARM.close()


def import_snakemake() -> None:
    """Call it before anything else imports Snakemake."""
    os.environ["PYTHONSAFEPATH"] = "1"  # for the workers that a job starts
    sys.path_importer_cache[DEPLOYMENTS] = None
    import_module("snakemake")
    drop_from_path(DEPLOYMENTS)


def drop_from_path(*folders: str) -> None:
    sys.path[:] = [path for path in sys.path if path not in folders]


def start_jobs_here(forked: bool) -> None:
    """A cluster node runs a job or a few, and would gain nothing by a warm process."""
    from snakemake.script import PythonScript
    from snakemake_executor_plugin_slurm_jobstep import Executor as JobStep
    from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

    def execute_script(script: Any, fname: str, edit: bool = False) -> None:
        if forked:
            stage = Path(script.path.get_filename()).stem
            WARM.run(stage, fname, script.threads, script.resources.get("tmpdir"))
        else:
            script._execute_cmd("{python} {fname:q}", python=PYTHON, fname=fname)

    scripts: Any = PythonScript
    executors: list[Any] = [RemoteExecutor, JobStep]
    scripts.execute_script = execute_script
    for executor in executors:
        executor.get_python_executable = lambda _: PYTHON


def prepare() -> None:
    redirect_caches()
    import_snakemake()


if __name__ == "__main__":
    prepare()
    if sys.argv[1] == "-m":
        del sys.argv[:2]
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        del sys.argv[0]
        runpy.run_path(sys.argv[0], run_name="__main__")
