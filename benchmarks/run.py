"""Time biasvar beside its peers. Every target is a ratio taken within this run.

    python benchmarks/run.py [GROUP ...] [--seed N] [--only TEXT]

`--help` lists the groups. Peers come from the `peers` extra; R's are used if
Rscript is on the PATH.
"""

import argparse
import os
import secrets

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")

import estimators
import features
import own_code
import report_page
import tables
import trees_and_subsets
import tuning
import workflow_runs
from measuring import COLUMNS, isolated

GROUPS = (
    estimators.GROUPS
    | own_code.GROUPS
    | trees_and_subsets.GROUPS
    | workflow_runs.GROUPS
    | features.GROUPS
    | tables.GROUPS
    | tuning.GROUPS
    | report_page.GROUPS
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one"
    )
    parser.add_argument("--only", default="", help="run the cases whose name holds this text")
    arguments = parser.parse_args()
    print(f"seed {arguments.seed}")
    for group in arguments.groups or GROUPS:
        print(f"\n### {group}\n\n| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|", flush=True)
        for name, case in GROUPS[group]():
            if arguments.only in name:
                isolated(case, name, arguments.seed)
