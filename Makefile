# A short front for Meson, which does the building.

BUILD ?= build
PREFIX ?= /usr/local
# Debian's own Python: only it sees the modules that apt installs.
PYTHON ?= /usr/bin/python3

WATTLINE := $(abspath $(BUILD))/bin/wattline

.PHONY: all deps collectors demo test test-host test-web test-lab lint format bench install clean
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

# Static programs to copy to a device: one for this kind of machine, and one for arm64.
collectors: deps-cross all
	scripts/cross-build $(BUILD)/arm64

$(BUILD)/wordcount $(BUILD)/poller: $(BUILD)/%: examples/%.c
	$(CC) -O2 -g -fomit-frame-pointer -pthread -o $@ $<

demo: deps all $(BUILD)/wordcount $(BUILD)/poller
	@$(RM) $(BUILD)/demo.wlp $(BUILD)/demo-energy.wlp
	@printf '\n== Where the time goes, down to the line\n'
	$(BUILD)/bin/wattline record -o $(BUILD)/demo.wlp -- $(BUILD)/wordcount
	$(BUILD)/bin/wattline report source $(BUILD)/demo.wlp
	@printf '\n== What keeps the CPU awake, down to the line that armed the timer\n'
	$(BUILD)/bin/wattline record -q -a energy -o $(BUILD)/demo-energy.wlp -- $(BUILD)/poller
	$(BUILD)/bin/wattline report wakeups $(BUILD)/demo-energy.wlp --limit 5

test: test-host test-web test-lab

# PYTEST_ARGS='-k attach' picks end-to-end tests.
test-host: deps-test
	scripts/install-runtimes
	scripts/unit-tests $(BUILD)
	scripts/unit-tests $(BUILD)/sanitized -Db_sanitize=address,undefined
	WATTLINE=$(WATTLINE) $(PYTHON) -m pytest -ra tests/e2e $(PYTEST_ARGS)

test-web: deps-test all
	WATTLINE=$(WATTLINE) node web/tests/run.mjs

# Records in an emulated arm64 machine, which has frequencies, sleep states and sensors.
test-lab: deps-test collectors
	tests/lab/setup
	WATTLINE=$(WATTLINE) WATTLINE_ARM64=$(abspath $(BUILD))/arm64/bin/wattline-collect \
	    $(PYTHON) -m pytest -ra tests/lab $(LAB_ARGS)

lint: deps-lint deps-cross
	PYTHON=$(PYTHON) scripts/lint $(BUILD)

format: deps-lint
	scripts/format

# BENCH_ARGS='--rows size,report --workloads sqlite' runs a part; BENCH_ARGS=--help lists them.
bench: deps-bench all
	scripts/install-runtimes
	$(PYTHON) -m bench --wattline $(WATTLINE) $(BENCH_ARGS)

install: all
	meson configure $(BUILD) --prefix '$(abspath $(PREFIX))'
	meson install -C $(BUILD)

clean:
	$(RM) -r $(BUILD)
