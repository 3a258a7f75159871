# `make` runs the lectures and `make test` the tests; each builds .venv if needed.
PYTHON ?= python3
CORES ?= 8
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: lectures test lint bench

lectures: .venv/installed
	$(BIN)/snakemake --cores $(CORES)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules

bench: .venv/installed-peers
	$(BIN)/python benchmarks/run.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) --editable '.[$*]'
	touch $@
