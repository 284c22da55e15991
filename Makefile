PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench lock
run: .venv/installed
	$(BIN)/neatlab serve $(ARGS)

test: .venv/installed
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# radiate needs Python 3.12 or later. uv finds or fetches one, but stumbles over pyenv's shims.
bench: export UV_PYTHON ?= $(lastword $(wildcard $(HOME)/.pyenv/versions/3.1[23].*/bin/python))
bench: $(BIN)/uv
	$(BIN)/python benchmarks/speed.py $(ARGS)

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --no-annotate --quiet \
		--python-version 3.11 --custom-compile-command "make lock" --output-file requirements.txt

$(BIN)/uv: | .venv/installed
	$(BIN)/pip install --disable-pip-version-check --quiet uv

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else \
		"NEAT Lab needs Python 3.11 to 3.13. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check --requirement requirements.txt
	$(BIN)/pip install --disable-pip-version-check --quiet --no-deps --editable .
	touch $@
