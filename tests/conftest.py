import shutil

import pytest
from hypothesis import HealthCheck, settings

from helpers import ROOT, snakemake

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lectures(tmp_path_factory):
    """The default run, in a copy of the workflow's files."""
    checkout = tmp_path_factory.mktemp("checkout")
    shutil.copy(ROOT / "Snakefile", checkout)
    for folder in ("config", "profiles", "workflow"):
        shutil.copytree(ROOT / folder, checkout / folder, ignore=shutil.ignore_patterns("biasvar"))
    run = snakemake(checkout, "--cores", "8")
    assert run.returncode == 0, run.stderr
    (checkout / "stdout.txt").write_text(run.stdout)
    return checkout
