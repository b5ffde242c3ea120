PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
EDITABLE := --config-settings editable_mode=strict --editable

# A strict editable install links each file, so it is redone when the list of files changes.
FOLDERS := api cli collect comparison data fitting migrations models report web workflows
FILE_LIST := $(shell find $(FOLDERS) -type f ! -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
INSTALLED := $(VENV)/installed-$(FILE_LIST)

# Debian's packages that cards are drawn with. docs/photos.md credits them.
STOCK := gnome-cards-data librsvg2-bin $(addprefix fonts-,b612 bebas-neue cabin cmu courier-prime \
    crosextra-caladea crosextra-carlito dejavu-core dejavu-extra dosis freefont-ttf go \
    liberation liberation2 oldstandard open-sans paratype play quicksand roboto-slab roboto-unhinted \
    sil-charis stix symbola urw-base35 yanone-kaffeesatz)

.PHONY: demo test studies test-browser lint install weights training-stock

demo: install
	$(BIN)/rifflelab demo

test: install
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

studies: install
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=worksteal benchmarks/studies

test-browser: install $(VENV)/browser-tools
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=worksteal tests/browser

lint: install $(VENV)/lint-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=$$(echo build/__editable__.rifflelab-*) $(BIN)/mypy -p rifflelab
	$(BIN)/lint-imports --no-cache --no-logo

# PyTorch gets an environment of its own, so that nothing else can come to depend on it.
weights: training-stock
	$(PYTHON) -m venv $(VENV)-training
	$(VENV)-training/bin/pip install --quiet '.[train]'
	OPENBLAS_NUM_THREADS=1 $(VENV)-training/bin/python training/train.py

training-stock:
	dpkg --status $(STOCK) >/dev/null 2>&1 || \
	    $$([ "$$(id -u)" = 0 ] || echo sudo) apt-get install --yes --no-install-recommends $(STOCK)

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
