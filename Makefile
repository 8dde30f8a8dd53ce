PYTHON ?= python3
VENV ?= .venv
WINDOWS_PYTHON ?= build/windows-python
OLDEST_PYTHON ?= python3.10
NEWEST_PYTHON ?= python3.13
BIN := $(VENV)/bin
MOODLE_NEEDS := php-cli php-pgsql php-xml php-mbstring php-curl php-zip php-gd php-intl postgresql
PYODIDE := build/pyodide/node_modules/pyodide/package.json

# Without cached bytecode, every command that a test starts would compile the package again.
export PYTHONDONTWRITEBYTECODE :=

.PHONY: demo test test-browser test-install test-slow test-moodle test-wine test-versions fuzz lint bench bench-scale bench-c bench-copies bench-term bench-page

demo: $(VENV)/.test
	$(BIN)/grader grade submissions_example/nim -o report

test: $(VENV)/.test
	$(BIN)/pytest -q -n auto

test-browser: $(VENV)/.dev build/axe/node_modules/axe-core/axe.min.js $(PYODIDE)
	@scripts/need chromium chromium
	$(BIN)/pytest -q -m browser

build/axe/node_modules/axe-core/axe.min.js:
	@scripts/need npm npm
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix build/axe axe-core@4.14.1

$(PYODIDE): grader/kit/browser/runtime.py
	@scripts/need npm npm
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix build/pyodide \
		pyodide@$$(sed -n 's/^VERSION = "\(.*\)"/\1/p' $<)
	@touch $@

test-install: $(VENV)/.dev
	$(BIN)/pytest -q -m install

test-slow: $(VENV)/.dev
	$(BIN)/pytest -q -n auto -m slow

test-moodle: $(VENV)/.dev
	@test -f "$(MOODLE)/version.php" || { echo "Name a checkout of Moodle: make test-moodle MOODLE=PATH" >&2; exit 1; }
	@for package in $(MOODLE_NEEDS); do dpkg -s $$package >/dev/null 2>&1 || scripts/need $$package $$package || exit; done
	MOODLE="$(abspath $(MOODLE))" $(BIN)/pytest -q -m moodle

test-wine: $(VENV)/.test
	@scripts/need wine wine
	@scripts/need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
	@scripts/windows-python $(WINDOWS_PYTHON) $(BIN)/pip
	WINDOWS_PYTHON=$(abspath $(WINDOWS_PYTHON)) $(BIN)/pytest -q -m wine

test-versions:
	scripts/test-versions $(OLDEST_PYTHON) $(NEWEST_PYTHON)

fuzz: $(VENV)/.test
	$(BIN)/pytest -q -n auto --hypothesis-profile=long tests/properties

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@# Each assignment has its own assignment.py, so they are checked one at a time.
	for file in $$(find reference -name assignment.py | sort); do $(BIN)/mypy --no-explicit-package-bases $$(dirname $$file) || exit; done
	$(BIN)/lint-imports
	$(BIN)/check-jsonschema --builtin-schema vendor.github-workflows ci/github-*.yml
	$(BIN)/check-jsonschema --builtin-schema vendor.gitlab-ci ci/gitlab-*.yml

bench: $(VENV)/.test .venv-peers/.ready
	$(BIN)/python bench/run.py --peers .venv-peers/bin

bench-scale: $(VENV)/.test
	$(BIN)/python bench/run.py --scale 500 --scale 5000

bench-page: $(VENV)/.dev $(PYODIDE)
	@scripts/need chromium chromium
	$(BIN)/python -m bench.self_check

bench-term: $(VENV)/.dev
	@scripts/need chromium chromium
	$(BIN)/python -m bench.term
	$(BIN)/python -m bench.course

bench-c: $(VENV)/.test
	$(BIN)/python -m bench.in_c

bench-copies: $(VENV)/.test
	$(BIN)/python -m bench.copies 500
	$(BIN)/python -m bench.copies 5000

.venv-peers/.ready: bench/peers/requirements.txt
	@scripts/make-venv "$(PYTHON)" .venv-peers
	.venv-peers/bin/pip install -q -r $<
	@touch $@

$(BIN)/pip:
	@scripts/make-venv "$(PYTHON)" "$(VENV)"

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[$*]"
	@touch $@
