PYTHON ?= python3
BIN := .venv/bin
NOTEBOOKS ?= chapters/*.ipynb

# pip compiles nothing, which halves its time, so Python must keep what it compiles on import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book test test-pytorch lint outputs bench

book: .venv/book
	$(BIN)/logitbook build
	$(BIN)/logitbook serve

test: .venv/dev
	$(BIN)/python tests/browser/browsers.py
	$(BIN)/logitbook build
	LOGITBOOK_SITE=_build/html OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

test-pytorch: .venv/pytorch/ready
	.venv/pytorch/bin/pytest tests/pytorch

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

outputs: .venv/dev
	$(BIN)/python tests/notebooks/refresh.py $(NOTEBOOKS)

bench: .venv/dev .venv/bench
	$(BIN)/python code/benchmarks/fits.py $(WORKLOADS)
	$(BIN)/python code/benchmarks/cluster.py
	$(BIN)/python code/benchmarks/tables.py
	$(BIN)/python code/benchmarks/pages.py
	$(BIN)/logitbook build
	$(BIN)/python code/benchmarks/starts.py _build/html

.venv/book: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --no-compile --constraint constraints.txt --editable .
	@touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --no-compile --constraint constraints.txt --editable '.[dev]'
	@touch $@

.venv/bench: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --no-compile --constraint constraints.txt --editable '.[bench]'
	@touch $@

.venv/pytorch/ready: tests/pytorch/requirements.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/pytorch
	.venv/pytorch/bin/python -m pip install --requirement $<
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "logitbook needs Python 3.11 or later. Install it from https://www.python.org/downloads/"; \
	  echo "or with your package manager. If it is not python3, name it: make PYTHON=python3.12"; \
	  exit 1; }
	$(PYTHON) -m venv .venv
