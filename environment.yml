# From this folder: conda env create -f environment.yml && conda activate biasvar
name: biasvar
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # Snakemake is not on conda-forge. pip brings it and the rest, at the versions that `make` uses.
  - pip:
      - --constraint constraints.txt
      - --editable .
