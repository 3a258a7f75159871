"""What the Snakemake rules call: planning, the jobs, and care of the results folder."""
