# Snakemake reads this by itself. workflow/profiles/slurm replaces it, and so repeats it.
keep-going: true # one failing method does not cost the others their work
nolock: true # each study's folder has a lock that the system frees, even after kill -9
ignore-incomplete: true # writes are atomic, so a file that exists is whole
rerun-triggers: mtime # biasvar tells what is stale from hashes of settings, data and code
scheduler: greedy # the ILP scheduler starts a solver for every choice of jobs
