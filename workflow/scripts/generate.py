from typing import Any

from biasvar.pipeline.generate import generate
from biasvar.pipeline.job import job

snakemake: Any

with job(snakemake) as layout:
    generate(layout, snakemake.wildcards.scenario)
