PYTHON ?= python3
BIN := .venv/bin
# CI sets PIP_CONSTRAINT, so that it runs on pinned versions.

.PHONY: demo extras test lint bench

demo: .venv/installed-base
	@$(BIN)/firsthand grade examples/articles.csv
	@echo
	@# --offline downloads nothing, so the model is fetched first. Without it, check compares wording.
	@$(BIN)/python -m firsthand.cli.fetch_judge >/dev/null || true
	@$(BIN)/firsthand check examples/report.md --archive examples/report.warc --offline --as-of 2026-06

# The optional parts: PyTorch (large), model endpoints, PostgreSQL, the servers, code, Parquet and Dask.
extras: .venv/installed-all

test: .venv/installed-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-lint extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench ONLY="scale accuracy"` runs some. Without `make extras`, those that need one are left out.
bench: .venv/installed-bench
	@$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("firsthand needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".$(if $(filter base,$*),,[$*])"
	@touch $@
