from typing import Any

from biasvar.pipeline.job import job
from biasvar.pipeline.render import render

snakemake: Any

with job(snakemake) as layout:
    render(layout)
