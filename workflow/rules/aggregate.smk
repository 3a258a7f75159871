rule aggregate:
    """Exact and simulated rows, their standard errors, and the checks."""
    input:
        shards_and_scenarios,
        if_stale(*(STUDY / name for name in TABLES)),
    output:
        [STUDY / name for name in TABLES if name.endswith(".parquet")],
        report(STUDY / "decomposition.csv", "../report/decomposition.rst", "{study}"),
        report(STUDY / "checks.csv", "../report/checks.rst", "{study}"),
    log:
        STUDY / "logs" / "aggregate.log",
    localrule: True
    priority: 1
    params:
        folder=str(STUDY),
    script:
        "../scripts/aggregate.py"
