PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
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

bench: $(BIN)/uv
	$(BIN)/python benchmarks/speed.py $(ARGS)

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --no-annotate --quiet \
		--python-version 3.14 --custom-compile-command "make lock" --output-file requirements.txt

$(BIN)/uv: .venv/installed
	$(BIN)/pip install --disable-pip-version-check --quiet uv

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 14) else \
		"NEAT Lab needs Python 3.14 or later. Name one: make PYTHON=python3.14")'
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --disable-pip-version-check --requirement requirements.txt
	$(BIN)/pip install --disable-pip-version-check --quiet --no-deps --editable .
	@echo "Building Box2D for LunarLander, which takes a minute."
	PATH="$(CURDIR)/$(BIN):$$PATH" pip install --disable-pip-version-check --quiet \
		--no-build-isolation 'gymnasium[box2d]' \
		|| echo "Box2D needs a C++ compiler. Everything but its environments works without it."
	touch $@
