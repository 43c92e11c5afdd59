PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint screenshots bench

play: .venv/.play
	@$(BIN)/parlour

test: .venv/.dev
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

screenshots: .venv/.dev
	$(BIN)/python -m tests.screenshots

bench: .venv/.dev
	$(BIN)/python -m tests.bench

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Parlour needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.play: pyproject.toml | $(BIN)/pip
	@echo "Installing Parlour into .venv. This takes a minute, once."
	$(BIN)/pip install -q -e .
	@$(BIN)/python -m compileall -q core tui
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	@$(BIN)/python -m compileall -q core tui
	@touch $@ .venv/.play
