from pathlib import Path
from typing import Any

from biasvar.pipeline.fit import fit
from biasvar.pipeline.job import job

snakemake: Any

with job(snakemake) as layout:
    fit(layout, Path(snakemake.output[0]), snakemake.threads)
