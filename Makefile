PYTHON ?= python3
BIND ?= 127.0.0.1:8000
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.has-site
	$(BIN)/python manage.py serve --demo --bind $(BIND)

test: .venv/.has-test
	$(BIN)/python -m pytest -n auto

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.has-site: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.has-%: .venv/.has-site
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
