PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo cluster cluster-stop test lint

demo: $(INSTALLED)
	$(BIN)/suchlike demo

cluster: $(INSTALLED)
	@$(BIN)/python -m deploy.local start

cluster-stop:
	@$(PYTHON) -m deploy.local stop

test: $(INSTALLED)
	$(BIN)/python -m deploy.programs
	bash .ci/debian-packages
	$(BIN)/pytest -n 4 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@
