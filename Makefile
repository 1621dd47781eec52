PYTHON ?= python3
BIN := .venv/bin
SOURCE := data models simulation studies reports cli

.PHONY: demo test lint benchmark

demo: .venv/installed
	$(BIN)/cutline thresholds ucl-2024-25 --out out/

test: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile

# mypy cannot follow the package-dir mapping, so it sees the checkout through a link named cutline.
lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typing && ln -sfn ../.. .venv/typing/cutline
	MYPYPATH=.venv/typing $(BIN)/mypy $(addprefix -p cutline.,$(SOURCE))

benchmark: .venv/installed
	$(BIN)/pip install --quiet --editable ".[benchmark]"
	$(BIN)/python benchmarks/kernel.py
	$(BIN)/python benchmarks/commands.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
