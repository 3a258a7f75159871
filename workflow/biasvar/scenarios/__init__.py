"""Scenarios: a design X, a true signal f and noise."""
