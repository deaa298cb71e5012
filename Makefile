BIN := .venv/bin
UV ?= uv
PARALLEL := --numprocesses 2 --dist loadfile
AXE_VERSION := 4.14.1
VERAPDF_VERSION := 1.31.79

# Environments in which reporter stands beside the library named in requirements/NAME.in.
NEIGHBOURS := connect smartnoise tumult

# Without kept bytecode, each process that a test starts would compile its libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-lowest lint example catalogues benchmark tools environments lock pango

# Build the sample report in output/demo.
demo: .venv/runtime.installed pango
	$(BIN)/reporter build sample_inputs/adult_evaluation.csv.gz -o output/demo

# Tests that need a program which is missing here are skipped; see `make tools`
# and `make environments`.
test: .venv/dev.installed pango
	$(BIN)/pytest $(PARALLEL) -m "not slow" $(ARGS)

# What `make test` leaves out: long simulations, fuzzing, costly documents and other environments.
test-slow: .venv/dev.installed pango
	$(BIN)/pytest $(PARALLEL) -m slow $(ARGS)

# The ingest tests, quick and slow, with every dependency at its lower bound.
test-lowest: .tools/lowest/installed pango
	.tools/lowest/bin/pytest $(PARALLEL) $(or $(ARGS),tests/ingest)

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Rebuild output/example, the pictures of it in docs/, and the JSON Schema. Needs pdftoppm.
example: .venv/runtime.installed pango
	$(BIN)/python scripts/make_example.py

# Bring the translations in line with the English of the plain brief, and list what is left to do.
catalogues: .venv/runtime.installed
	$(BIN)/python scripts/update_catalogues.py

# For some cases only: make benchmark ARGS="csv-150k --rounds 3"
benchmark: .venv/dev.installed pango
	$(BIN)/python -m benchmarks.run $(ARGS)

# Install axe-core and veraPDF where the tests look for them. Needs npm and micromamba.
tools:
	npm install --no-save --no-audit --no-fund --prefix .tools axe-core@$(AXE_VERSION)
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/verapdf" \
		--override-channels --channel conda-forge verapdf=$(VERAPDF_VERSION)

# Install what tests/environments runs reporter in.
environments: $(foreach name,lowest $(NEIGHBOURS),.tools/$(name)/installed)

# Bring the pins in line with pyproject.toml; ARGS=--upgrade also renews them. Needs uv.
LOCK = $(UV) pip compile pyproject.toml --quiet --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock"
LOCK_FOR_CI = $(LOCK) --python-platform linux
lock:
	$(LOCK) $(ARGS) --universal --all-extras --group dev --output-file requirements/dev.txt
	$(LOCK) --universal --constraints requirements/dev.txt --output-file requirements/runtime.txt
	$(filter-out --quiet,$(LOCK_FOR_CI)) --all-extras --no-deps --resolution lowest-direct \
		| $(LOCK_FOR_CI) $(ARGS) --all-extras --group test --constraints - \
		--output-file requirements/lowest.txt
	for name in $(NEIGHBOURS); do \
		$(LOCK_FOR_CI) $(ARGS) requirements/$$name.in --output-file requirements/$$name.txt || exit; \
	done

pango: .venv/runtime.installed
	@sh scripts/setup.sh pango

.venv/dev.installed: .venv/runtime.installed
.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-deps --requirement requirements/$*.txt --editable .
	$(BIN)/pip check
	$(BIN)/python -m compileall -q reporter
	@touch $@

# The old versions in these locks have no wheels for newer Pythons.
.tools/%/installed: requirements/%.txt pyproject.toml | .venv/dev.installed
	$(BIN)/uv venv --quiet --allow-existing --no-python-downloads --python 3.11 $(@D)
	$(BIN)/uv pip install --quiet --python $(@D) --exact --requirements $< --editable .
	@touch $@

$(BIN)/pip:
	@sh scripts/setup.sh venv
