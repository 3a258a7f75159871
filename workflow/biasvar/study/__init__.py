"""The study file: its syntax, schema, grids and sweeps."""
