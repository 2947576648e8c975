BIN := .venv/bin
is_supported = $(shell $(1) -c 'import sys; assert sys.version_info >= (3, 14); print(1)' 2>/dev/null)
PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.15,$(if $(call is_supported,$(name)),$(name))))

.PHONY: run test lint
# A .venv that is missing, or was made by an older Python, is created again.
ifeq ($(call is_supported,$(BIN)/python),)
.PHONY: $(BIN)/pip .venv/installed .venv/installed-dev
endif

run: .venv/installed
	$(BIN)/risros serve

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(if $(call is_supported,$(PYTHON)),,$(error Risros needs Python 3.14 or later. Install it, or run make with PYTHON=/path/to/python))
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e ".[dev]"
	touch $@ .venv/installed
