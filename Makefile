PYTHON ?= python3
BIND ?= 127.0.0.1:8000
# `make run DEMO=` starts an empty site.
DEMO ?= --demo
# `make run MODEL=` downloads no text model.
MODEL ?= --fetch-model
BIN := .venv/bin
# Tests start hundreds of processes, each of which would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-browser test-generators test-model test-mysql test-versions test-wheel test-hadoop hadoop-up hadoop-down lint

run: .venv/.has-site
	$(BIN)/python manage.py serve $(DEMO) $(MODEL) --bind $(BIND)

test: .venv/.has-test
	$(BIN)/python -m pytest -n auto

test-browser: .venv/.has-test
	$(BIN)/python -m pytest -n auto -m browser

# Needs jekyll, npm and micromamba; installs Hugo and Hexo in the user's cache.
test-generators: .venv/.has-test
	$(BIN)/python -m pytest -m generators tests/transfer tests/mirror

test-model: .venv/.has-test .venv/.model-downloaded
	$(BIN)/python -m pytest -n auto -m "model and not hadoop"

# Every test that needs no cluster, on throwaway MySQL and Redis servers.
test-mysql: .venv/.has-test .venv/.has-mysql
	$(BIN)/python -m deploy.testing --mysql --redis -- \
		$(BIN)/python -m pytest -n auto -m "not hadoop and not browser and not generators and not versions"

# Needs the clone's history and micromamba. A file a process, so that the release is built once.
test-versions: .venv/.has-test .venv/.has-mysql .venv/.has-versions
	$(BIN)/python -m pytest -n 2 --dist loadfile -m versions tests/versions

test-wheel: .venv/.has-test
	deploy/testing/wheel.sh $(BIN)/python

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-hadoop: .venv/.has-test .venv/.has-mysql .venv/.model-downloaded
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

# Into the hub's cache, since the cluster's tests have no network.
.venv/.model-downloaded: .venv/.has-site
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
		BLOGREC_HOME=$$home $(BIN)/python manage.py fetch_model
	touch $@

.venv/.has-%: .venv/.has-site
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
