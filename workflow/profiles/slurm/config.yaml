# Fits go to Slurm; generate, aggregate and render run where you start. See docs/cluster.md.
executor: slurm
jobs: 200
cores: 8 # the most that one submitted job takes
retries: 2 # each retry doubles memory, time and threads
latency-wait: 60 # shared file systems show new files late
group-components:
  - quick=8 # short shards of built-in methods share a submission

# As in profiles/default, which gives the reasons.
keep-going: true
nolock: true
ignore-incomplete: true
rerun-triggers: mtime
scheduler: greedy
