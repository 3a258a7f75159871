rule fit:
    """The sums of one range of replicates. The file's name is a hash of all that it depends on."""
    input:
        ancient(SCENARIO),
        ancient(COEFFICIENTS),
        if_stale(SHARD),
    output:
        SHARD,
    log:
        STUDY / "logs" / "fit" / "{scenario}" / "{method}" / "{shard}.log",
    group:
        cluster_group
    threads: needs("threads")
    resources:
        mem_mb=needs("mem_mb"),
        runtime=needs("runtime"),
    params:
        folder=str(STUDY),
    script:
        "../scripts/fit.py"
