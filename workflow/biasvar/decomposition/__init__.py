"""The decomposition itself. It knows nothing of files, plots or Snakemake."""
