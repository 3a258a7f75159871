# What jobs ask for, and what is said of those that fail.

from biasvar.pipeline import slurm
from biasvar.pipeline.failures import Failures
from biasvar.pipeline.requests import Requests

slurm.install()

REQUESTS = Requests(RUN.layouts.values())
if workflow.is_main_process:
    FAILURES = Failures(RUN.layouts.values())
    logger.addHandler(FAILURES)


onerror:
    print(FAILURES)


def fit_threads(wildcards):
    shard = SHARD.format(**wildcards)
    if workflow.is_main_process and workflow.local_exec and not workflow.dryrun:
        return REQUESTS.threads_here(shard, workflow._cores or 1)
    return REQUESTS.needs(shard).threads


def needs(resource):
    """For the threads that the job really has, which --cores may have cut."""
    return lambda wildcards, attempt, threads: getattr(
        REQUESTS.needs(SHARD.format(**wildcards), attempt, threads), resource
    )


def cluster_group(wildcards):
    return "quick" if REQUESTS.is_quick(SHARD.format(**wildcards)) else None
