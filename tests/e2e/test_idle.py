"""Traced sleep states, against the kernel's own counters."""

from pathlib import Path

import pytest

from tests.e2e.support import WATTLINE, Result, build, needs_root, output_of

pytestmark = needs_root
SLEEP_S = 2


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("idle")
    result = Result(folder / "idle.wlp")
    program = build(folder, "idle_counters.c")
    printed = output_of(WATTLINE, "record", "-a", "sleep", "-o", result.path, "--", program)
    return result, [tuple(map(int, line.split())) for line in printed.splitlines()]


@pytest.mark.parametrize("time_range", [[], ["--time", "0.25:1.5"]])
def test_each_cpus_rows_add_up_to_the_elapsed_time(measured, time_range):
    result, counters = measured
    elapsed_s = result.summary(*time_range)["elapsed_s"]
    for cpu, _, _ in counters:
        rows = result.rows("idle", "--filter", f"cpu={cpu}", *time_range)
        assert {row["cpu"] for row in rows} == {cpu}
        assert "unknown" not in {row["state"] for row in rows}
        assert sum(row["residency_s"] for row in rows) == pytest.approx(elapsed_s)


def test_residency_agrees_with_sysfs(measured):
    if not Path("/sys/devices/system/cpu/cpu0/cpuidle/state0").exists():
        pytest.skip("this machine has no cpuidle driver, and so no counters to compare with")
    result, counters = measured
    # The recording also covers the program's start and end.
    margin_s = result.summary()["elapsed_s"] - SLEEP_S
    for cpu, time_us, entries in counters:
        sleeps = result.rows("idle", "--filter", f"cpu={cpu}")[1:]
        traced_s = sum(row["residency_s"] for row in sleeps)
        assert abs(traced_s - time_us / 1e6) <= 0.02 * time_us / 1e6 + margin_s
        assert sum(row["entries"] for row in sleeps) >= entries - 1
