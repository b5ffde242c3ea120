PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
EDITABLE := --config-settings editable_mode=strict --editable

# A strict editable install links each file, so it is redone when the list of files changes.
FOLDERS := api cli collect comparison data fitting migrations models report web workflows
FILE_LIST := $(shell find $(FOLDERS) -type f ! -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
INSTALLED := $(VENV)/installed-$(FILE_LIST)

.PHONY: demo test test-browser lint install

demo: install
	$(BIN)/rifflelab demo

test: install
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

test-browser: install $(VENV)/browser-tools
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=worksteal tests/browser

lint: install $(VENV)/lint-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=$$(echo build/__editable__.rifflelab-*) $(BIN)/mypy -p rifflelab
	$(BIN)/lint-imports --no-cache --no-logo

install: $(INSTALLED)

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rifflelab needs Python 3.11 or later: run make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml | $(BIN)/python
	@echo "Installing rifflelab into $(VENV) ..."
	$(PIP) install $(EDITABLE) '.[test]'
	rm -f $(VENV)/installed-*
	touch $@

$(VENV)/lint-tools: pyproject.toml | $(INSTALLED)
	$(PIP) install $(EDITABLE) '.[test,lint]'
	touch $@

$(VENV)/browser-tools: pyproject.toml | $(INSTALLED)
	$(PIP) install $(EDITABLE) '.[test,browser]'
	touch $@
