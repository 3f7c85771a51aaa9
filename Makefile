PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install run test lint lint-web bench solve lock

install: $(INSTALLED)

include proto.mk

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Python 3.11 to 3.14 is needed: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[dev]"
	touch $@

run: install
	$(BIN)/loveletter-server $(ARGS)

# ARGS="-n 0" keeps to one process.
test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# The one target that needs Node.
lint-web:
	npx --yes --package typescript@5.9.3 tsc --project jsconfig.json
	npx --yes prettier@3.6.2 --print-width 100 --check "server/loveletter_server/web/**/*.js"

# BASELINE is the path of the C++ baseline, if you have it. AVX2=1 leaves AVX-512 unused.
bench: install
	$(BIN)/python -m benchmarks.exact $(if $(BASELINE),--baseline $(BASELINE)) $(if $(AVX2),--avx2)
	$(BIN)/python -m benchmarks.resolving
	$(BIN)/python -m benchmarks.sampled
	$(BIN)/python -m benchmarks.advice speed
	$(BIN)/python -m benchmarks.service
	$(BIN)/python -m benchmarks.first_start
	$(BIN)/python -m benchmarks.bots
	$(BIN)/python -m benchmarks.export

solve: install
	$(BIN)/loveletter solve $(ARGS)

lock: install
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock
