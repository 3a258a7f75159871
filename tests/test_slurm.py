"""A study through a real Slurm, with a job cancelled on the way."""

import os
import shutil
import subprocess

import pytest

from biasvar.decomposition.schedule import Schedule
from biasvar.pipeline.resources import needs
from helpers import BIN, ROOT, assert_same_tables, biasvar_run, save, small_study

SESSION = """
"$1" run "my study.yaml" --out "on slurm" --slurm -- --slurm-no-account \
    --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2 \
    --seconds-between-status-checks 2 &
for _ in $(seq 600); do
    job=$(squeue --noheader --states RUNNING --format '%i %k' | awk '/tree/ {print $1; exit}')
    [ -n "$job" ] && break
    sleep 0.1
done
scancel "$job"
wait $!
status=$?
squeue --noheader --states all --format '%T %m %l %C %k' > jobs.txt
exit $status
"""


@pytest.mark.skipif(
    not (shutil.which("slurmctld") and shutil.which("munged") and os.geteuid() == 0),
    reason="the Slurm test needs slurmctld, slurmd and munge, and root to start them",
)
def test_slurm_with_a_cancelled_job_gives_the_local_bits(tmp_path):
    study = small_study(replicates=128)
    study["methods"]["tree"] = {"kind": "sklearn.tree.DecisionTreeRegressor", "seconds": 0.5}
    save(tmp_path, study, "my study")
    words = ["bash", ROOT / "tests" / "with_slurm.sh", "bash", "-c", SESSION, "-", BIN / "biasvar"]
    run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=400)
    assert run.returncode == 0, run.stdout + run.stderr

    jobs = [line.split(maxsplit=4) for line in (tmp_path / "jobs.txt").read_text().splitlines()]
    (cancelled,) = (job for job in jobs if job[0] == "CANCELLED")
    (retry,) = (job for job in jobs if job[4] == cancelled[4] and job[0] == "COMPLETED")
    assert int(retry[3]) == 2 * int(cancelled[3])
    assert int(retry[1].rstrip("M")) > 2 * int(cancelled[1].rstrip("M"))
    assert retry[2] > cancelled[2]
    # Two shards of the tree, the retry, and one group for both built-ins: nothing else was queued.
    assert len(jobs) == 4
    biasvar_run(tmp_path, study="my study.yaml")
    assert_same_tables(tmp_path / "out" / "my study", tmp_path / "on slurm" / "my study")


def test_a_larger_job_asks_for_more():
    small = needs(Schedule(64, 1024, 1024, 1e-3, 0, 1e5), range(1024))
    large = needs(Schedule(8, 8, 64, 100, 0, 1e9), range(64))
    assert (small.threads, large.threads) == (1, 8)
    assert large.mem_mb > 8 * 8000
    assert large.runtime > 64 * 100 / 8 / 60 > small.runtime
