# Each target sets up what it needs in .venv. Playing needs less than the others do.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GAME ?= hexherbei.yaml
INPUTS ?= 300000
JS := tools/javascript
VSCODE := editors/vscode
RULES := $(wildcard rules/*.yaml rules/*/*.yaml)

.PHONY: play bytecode test deep fuzz lint bench wheel extension pin

play: $(VENV)/.play
	$(BIN)/rulesrun $(GAME)

# Tests start many processes. Under PYTHONDONTWRITEBYTECODE each would compile the source again.
bytecode: $(VENV)/.dev
	$(BIN)/python -m compileall -q src

test: bytecode
	$(BIN)/pytest -n auto --maxprocesses 4 -m "not deep"

deep: bytecode
	$(BIN)/pytest -n auto --maxprocesses 4 -m deep

# Each process may use 2 GB, and the whole run an hour. tests/fuzzing.py caps each input.
fuzz: $(VENV)/.dev
	ulimit -d 2000000 && RULESRUN_FUZZ=$(INPUTS) timeout --foreground 1h \
	  $(BIN)/pytest -n auto --maxprocesses 4 -m fuzz -rfEP

lint: $(VENV)/.dev $(JS)/node_modules/.package-lock.json $(VSCODE)/node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(JS)/node_modules/.bin/eslint --config $(JS)/eslint.config.js src/interpreter/table/static $(VSCODE)
	$(JS)/node_modules/.bin/tsc --project $(JS) --checkJs
	$(JS)/node_modules/.bin/tsc --project $(VSCODE) --checkJs
	$(BIN)/check-jsonschema --schemafile schemas/rules.schema.json $(RULES)
	$(BIN)/rulesrun check $(RULES)
	$(BIN)/rulesrun test $(RULES)

# Runs them all even if one fails, so that one missed target does not hide the other figures.
bench: $(VENV)/.bench
	@status=0; for each in benchmarks/[!_]*.py; do \
	  echo "== $$each"; $(BIN)/python $$each || status=1; \
	done; exit $$status

# By way of the source archive, which shows that it holds all that a wheel needs.
wheel: $(VENV)/.dev
	rm -rf dist
	$(BIN)/python -m build

extension: $(VSCODE)/node_modules/.package-lock.json
	mkdir -p dist
	cd $(VSCODE) && node_modules/.bin/vsce package --skip-license --allow-missing-repository \
	  --out ../../dist/rulesrun.vsix

# Keeps what a released commit does, as data for tests/released.
pin: $(VENV)/.dev
	@test -n "$(RELEASE)" || { echo "name the commit: make pin RELEASE=0acd9b5" >&2; exit 1; }
	old=$$(mktemp -d) && git archive $(RELEASE) | tar -x -C $$old && \
	  PYTHONPATH=$$old/src $(BIN)/python tests/released/observe.py $$old tests/released/$(RELEASE) && \
	  rm -rf $$old

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "rulesrun needs Python 3.11 or newer: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.play: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.play

$(VENV)/.bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	touch $@ $(VENV)/.dev $(VENV)/.play
