# See README.md in this folder. Override any key with `--config KEY=VALUE`.
studies:
  - config/studies/smoothing.yaml
  - config/studies/shrinkage.yaml
results: results
formats: [pdf, png]
language: en
