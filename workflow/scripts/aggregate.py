from typing import Any

from biasvar.pipeline.aggregate import aggregate
from biasvar.pipeline.job import job

snakemake: Any

with job(snakemake) as layout:
    aggregate(layout)
