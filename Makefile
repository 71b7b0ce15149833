PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Tests and benchmarks start many processes, and the environment may forbid them to write bytecode.
COMPILE := $(BIN)/python -m compileall -q platform agents protocols

.PHONY: demo test lint bench clean

demo: $(VENV)/.installed
	$(BIN)/moot demo

# Two workers more than there are cores, since many tests wait on a server or a deadline. With
# worksteal each takes neighbouring tests, which share their servers, browsers and played dialogues.
test: $(VENV)/.installed-test
	$(COMPILE)
	$(BIN)/pytest -n $$(($$(getconf _NPROCESSORS_ONLN) + 2)) --dist worksteal $(ARGS)

lint: $(VENV)/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make bench ARGS="--testbed FOLDER" adds the rows that need BAIDD's scenarios.
bench: $(VENV)/.installed-bench
	$(COMPILE)
	$(BIN)/python -m benchmarks --write $(ARGS)

clean:
	rm -rf $(VENV) dist

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
