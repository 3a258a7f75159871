"""Jobs that are forked from the warm process: what they share, and what they do not."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from biasvar import import_graph
from biasvar.pipeline.fingerprint import imports_of
from biasvar.pipeline.plan import plan_run
from biasvar.pipeline.requests import Requests
from biasvar.pipeline.warm import Warm
from biasvar.shipped_files import PACKAGE
from helpers import save


@pytest.fixture(scope="module")
def warm():
    warm = Warm()
    warm.needs = {"": [("numpy.random",)], "fit": []}
    yield warm
    warm.close()


@pytest.fixture
def run(warm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, code, threads=1):
        (tmp_path / f"{name}.py").write_text(f"import os, sys\n{code}")
        warm.run("fit", f"{name}.py", threads, None)

    return run


def test_users_code_inherits_nothing_from_an_earlier_job(run, warm, tmp_path, monkeypatch):
    monkeypatch.setattr(warm, "has_users_code", True)
    code = """
import numpy, random
assert not hasattr(numpy, "mark") and "MARK" not in os.environ
numpy.mark = os.environ["MARK"] = "1"
with open("drawn", "a") as file:
    print(numpy.random.rand(), random.random(), os.environ["OMP_NUM_THREADS"], file=file)
"""
    run("one", code)
    run("second", code)
    run("third", code, threads=3)
    assert len(set((tmp_path / "drawn").read_text().split())) == 8


def test_a_fork_stays_for_the_next_job_and_is_replaced_if_killed(run, tmp_path):
    def process():
        run("own", "open('id', 'w').write(str(os.getpid()))")
        return int((tmp_path / "id").read_text())

    first = process()
    assert process() == first
    with suppress(ProcessLookupError):
        while True:  # until it is gone
            os.kill(first, signal.SIGKILL)
            time.sleep(0.01)
    assert process() != first


@pytest.mark.parametrize(
    ("code", "status"),
    [("1 / 0", 1), ("sys.exit(3)", 3), ("os.kill(os.getpid(), 9)", -signal.SIGKILL)],
)
def test_a_failure_is_reported_and_spares_the_job_beside_it(code, status, run, tmp_path):
    os.mkfifo(tmp_path / "signal")
    with ThreadPoolExecutor() as pool:
        beside = pool.submit(run, "beside", "open('signal').read()")
        with (tmp_path / "signal").open("w"), pytest.raises(subprocess.CalledProcessError) as end:
            run("failing", code)
        beside.result()
    assert end.value.returncode == status


def test_what_users_code_leaves_for_the_exit_is_done(run, warm, tmp_path, monkeypatch):
    monkeypatch.setattr(warm, "has_users_code", True)
    run("lazy", "import atexit; sys.log = open('log', 'w'); atexit.register(sys.log.write, 'end')")
    assert (tmp_path / "log").read_text() == "end"


def test_a_lost_server_is_replaced(run):
    with pytest.raises(subprocess.CalledProcessError):
        run("killer", "os.kill(os.getppid(), 9); os.kill(os.getpid(), 9)")
    run("next", "")


def test_a_lone_job_of_some_seconds_takes_the_idle_cores(tmp_path):
    def threads(method, cores):
        scenario = {"design": {"kind": "normal", "n": 3000, "p": 10}, "noise": {"sd": 1}}
        scenarios = {"s": scenario | {"signal": {"formula": "x1"}}}
        save(tmp_path, {"replicates": 64, "scenarios": scenarios, "methods": {"m": method}})
        (layout,) = plan_run({"studies": [str(tmp_path / "study.yaml")], "formats": []})
        (shard,) = layout.all_shards()
        return Requests([layout]).threads_here(shard, cores)

    forest = {"kind": "forest", "params": {"n_estimators": 100}}
    assert [threads(forest, cores) for cores in (1, 2)] == [1, 2]
    assert threads({"kind": "least_squares"}, 8) == 1


def test_the_pattern_finds_the_imports_that_the_parser_does():
    for path in PACKAGE.rglob("*.py"):
        found = import_graph.imported(path.read_text("utf-8"))
        assert set(found) >= set(imports_of(path.read_bytes(), "biasvar")), path


def test_a_kernels_cache_depends_on_what_it_calls_and_on_no_other_kernel():
    behind = import_graph.sources("biasvar.compiled.homotopy").keys()
    assert {"biasvar.compiled.cholesky", "biasvar.compiled.lanes"} <= behind
    assert "biasvar.compiled.spline" not in behind
