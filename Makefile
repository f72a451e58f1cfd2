# A short front for Meson, which does the building.

BUILD ?= build
PREFIX ?= /usr/local
# Debian's own Python: only it sees the modules that apt installs.
PYTHON ?= /usr/bin/python3

WATTLINE := $(abspath $(BUILD))/bin/wattline

.PHONY: all deps demo test lint format bench install clean
# Packages are installed before the build starts; Ninja supplies the parallelism.
.NOTPARALLEL:
# The tests and the benchmark profile a make of their own, which must not inherit our options.
unexport MAKEFLAGS

all: $(BUILD)/build.ninja
	ninja -C $(BUILD)

$(BUILD)/build.ninja:
	@command -v meson >/dev/null || { echo "meson is missing: run 'make deps'" >&2; exit 1; }
	meson setup $(BUILD)

deps:
	@scripts/install-packages build

deps-%:
	@scripts/install-packages build $*

$(BUILD)/wordcount: examples/wordcount.c
	$(CC) -O2 -g -fomit-frame-pointer -o $@ $<

demo: deps all $(BUILD)/wordcount
	@$(RM) $(BUILD)/demo.wlp
	$(BUILD)/bin/wattline record -o $(BUILD)/demo.wlp -- $(BUILD)/wordcount
	$(BUILD)/bin/wattline report tree $(BUILD)/demo.wlp
	$(BUILD)/bin/wattline report source $(BUILD)/demo.wlp

# PYTEST_ARGS='-k attach' picks end-to-end tests.
test: deps-test
	scripts/unit-tests $(BUILD)
	scripts/unit-tests $(BUILD)/sanitized -Db_sanitize=address,undefined
	WATTLINE=$(WATTLINE) $(PYTHON) -m pytest -ra tests/e2e $(PYTEST_ARGS)

lint: deps-lint
	PYTHON=$(PYTHON) scripts/lint $(BUILD)

format: deps-lint
	scripts/format

# BENCH_ARGS='--rows size,report --workloads sqlite' runs a part; BENCH_ARGS=--help lists them.
bench: deps-bench all
	$(PYTHON) -m bench --wattline $(WATTLINE) $(BENCH_ARGS)

install: all
	meson configure $(BUILD) --prefix '$(abspath $(PREFIX))'
	meson install -C $(BUILD)

clean:
	$(RM) -r $(BUILD)
