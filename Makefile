PYTHON ?= python3
BIND ?= 127.0.0.1:8000
# `make run DEMO=` starts an empty site.
DEMO ?= --demo
BIN := .venv/bin

.PHONY: run test test-mysql test-wheel test-hadoop hadoop-up hadoop-down lint

run: .venv/.has-site
	$(BIN)/python manage.py serve $(DEMO) --bind $(BIND)

test: .venv/.has-test
	$(BIN)/python -m pytest -n auto

# Every test that needs no cluster, on throwaway MySQL and Redis servers.
test-mysql: .venv/.has-test .venv/.has-mysql
	$(BIN)/python -m deploy.testing --mysql --redis -- \
		$(BIN)/python -m pytest -n auto -m "not hadoop"

test-wheel: .venv/.has-test
	deploy/testing/wheel.sh $(BIN)/python

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-hadoop: .venv/.has-test .venv/.has-mysql
	$(BIN)/python -m deploy.testing --mysql --redis --hadoop -- \
		$(BIN)/python -m pytest -m hadoop -s -v

hadoop-up: .venv/.has-site
	$(BIN)/python -m deploy.hadoop up
	@echo 'To use it: eval "$$($(BIN)/python -m deploy.hadoop env)"; export BLOGREC_RUNNER=hadoop'

hadoop-down: .venv/.has-site
	$(BIN)/python -m deploy.hadoop down

.venv/.has-site: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.has-%: .venv/.has-site
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
