# Every target does its own set-up, into ignored folders.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
VENV := .venv/.ready

.PHONY: test test-fast lint test-python test-hosts test-hosts-all demo demo-crew bench soak docs wheel constraints

test: lint test-python

include bridges/node.mk

$(VENV): pyproject.toml constraints.txt scripts/foreman
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

lint: $(VENV) lint-bridges
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-python: $(VENV) $(NODE_MODULES)
	$(WITH_NODE) $(BIN)/pytest -q -n 5 --dist worksteal -m 'not hosts'

test-fast: $(VENV)
	$(BIN)/pytest -q -n auto -m 'not slow and not hosts and not hypothesis'

test-hosts: HOST_TESTS := hosts and not thorough
test-hosts-all: HOST_TESTS := hosts
test-hosts test-hosts-all: $(VENV) $(NODE_MODULES)
	$(WITH_NODE) $(BIN)/python -m tests.hosts.provision
	$(WITH_NODE) $(BIN)/pytest -q -n auto -m '$(HOST_TESTS)'

demo: $(VENV) $(NODE_MODULES)
	@$(WITH_NODE) $(BIN)/python -m demo.supervise

demo-crew: $(VENV) $(NODE_MODULES)
	@$(WITH_NODE) $(BIN)/python -m demo.crew

bench: $(VENV) $(NODE_MODULES)
	$(WITH_NODE) $(BIN)/python -m bench $(ONLY)

soak: $(VENV) $(NODE_MODULES)
	SOAK=1 $(WITH_NODE) $(BIN)/pytest -q -n auto -m hypothesis
	SOAK=1 $(WITH_NODE) $(BIN)/pytest -q tests/faults

docs: $(VENV)
	$(BIN)/python -m scripts.rules_page > docs/rules.md

wheel: $(VENV)
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .

constraints:
	{ head -n 1 constraints.txt; uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml; } > constraints.new
	mv constraints.new constraints.txt
