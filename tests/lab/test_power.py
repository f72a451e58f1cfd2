"""Sleep states, frequencies, wake-ups and sensors, against what the guest is known to do."""

import re
from typing import Any

import pytest

from tests.e2e.support import Row, line_of
from tests.lab.support import CPUS, Lab

SLEEP_STATES = ["WFI", "cpu-light", "cpu-deep"]
# What sensors.c makes up.
BASE_W = 1
BUSY_W = 2


def total(rows: list[Row], column: str, **wanted: Any) -> float:
    """The sum of a column over the rows that have the wanted values."""
    return sum(row[column] or 0 for row in rows if wanted.items() <= row.items())


def kernel_sleep_s(lab: Lab, name: str) -> dict[tuple[int, str], float]:
    """The guest's own counters, by CPU and state."""
    found = re.findall(r"cpu(\d)/cpuidle/state(\d)/time:(\d+)", lab.text(name))
    return {(int(cpu), SLEEP_STATES[int(state)]): int(us) / 1e6 for cpu, state, us in found}


@pytest.mark.parametrize("name", ["idle", "timers", "busy", "suspend"])
def test_each_cpus_states_add_up_to_the_elapsed_time(lab: Lab, name: str) -> None:
    result = lab.result(name)
    rows, elapsed_s = result.rows("idle"), result.summary()["elapsed_s"]
    for cpu in CPUS:
        assert total(rows, "residency_s", cpu=cpu) == pytest.approx(elapsed_s, rel=0.001)


def test_sleep_states_have_the_kernels_names(lab: Lab) -> None:
    states = {row["state"] for row in lab.result("idle").rows("idle") if row["residency_s"]}
    assert states == {"active", *SLEEP_STATES}


def test_residency_agrees_with_the_kernels_counters(lab: Lab) -> None:
    result = lab.result("idle")
    before, after = kernel_sleep_s(lab, "idle.before"), kernel_sleep_s(lab, "idle.after")
    rows = result.rows("idle")
    margin_s = 0.02 * result.summary()["elapsed_s"]
    assert len(after) == len(CPUS) * len(SLEEP_STATES)
    for (cpu, state), seconds in after.items():
        ours_s = total(rows, "residency_s", cpu=cpu, state=state)
        assert ours_s == pytest.approx(seconds - before[cpu, state], abs=margin_s), (cpu, state)


def test_frequencies_are_those_that_were_set(lab: Lab) -> None:
    rows = lab.result("frequency").rows("frequency")
    used = {(row["cpu"], row["mhz"]) for row in rows if row["residency_s"]}
    assert used <= {(0, 400), (1, 400), (2, 800), (2, 2400), (3, 800), (3, 2400)}
    assert total(rows, "residency_s", cpu=2, mhz=800) >= 0.5
    assert total(rows, "residency_s", cpu=2, mhz=2400) >= 1


@pytest.mark.parametrize("text, count", [("the fast timer", 200), ("the slow timer", 80)])
def test_timers_are_found_at_their_lines(lab: Lab, text: str, count: int) -> None:
    rows = lab.result("timers").rows("wakeups", *lab.symbols)
    where = {"cause": "timer", "process": "lab_work", "line": line_of("lab_work.c", text)}
    assert total(rows, "events", **where) == pytest.approx(count, rel=0.02)
    assert total(rows, "wakeups", **where) > 0


@pytest.mark.parametrize("name", ["timers", "idle", "busy"])
def test_few_wakeups_have_no_cause(lab: Lab, name: str) -> None:
    rows = lab.result(name).rows("wakeups")
    assert total(rows, "wakeups", cause="unknown") < 0.02 * total(rows, "wakeups")


@pytest.mark.parametrize("meter", ["lab_meter", "BAT0"])
def test_meters_show_the_boards_power(lab: Lab, meter: str) -> None:
    result = lab.result("busy")
    (row,) = (row for row in result.rows("energy") if meter in row["meter"])
    summary = result.summary()
    assert row["basis"] == "measured"
    expected_j = BASE_W * summary["elapsed_s"] + BUSY_W * summary["cpu_s"]
    assert row["energy_j"] == pytest.approx(expected_j, rel=0.1)


@pytest.mark.parametrize("key", ["process", "function", "line"])
def test_joules_add_up_to_the_meter(lab: Lab, key: str) -> None:
    result = lab.result("busy")
    tables = result.json("energy", "--by", key, *lab.symbols)["tables"]
    metered_j = total(tables["meters"], "energy_j", in_total=True)
    assert total(tables["energy"], "energy_j") == pytest.approx(metered_j, rel=0.001)
    assert result.summary()["energy_j"] == pytest.approx(metered_j, rel=0.001)


def test_the_busy_process_is_charged_most(lab: Lab) -> None:
    rows = lab.result("busy").json("energy", "--by", "process")["tables"]["energy"]
    assert next(row["process"] for row in rows if row["cpu_s"]) == "spin"


def test_the_temperature_follows_the_load(lab: Lab) -> None:
    tables = lab.result("busy").json("platform")["tables"]
    (row,) = (row for row in tables["temperatures"] if "lab_soc" in row["sensor"])
    # 30 degrees, plus 5 for each watt: from no busy CPU to four.
    assert 35 <= row["min_c"] < 42 < row["max_c"] <= 76


def test_a_suspend_counts_as_elapsed(lab: Lab) -> None:
    result = lab.result("suspend")
    (suspend,) = result.json("platform")["tables"]["suspends"]
    assert 1 < suspend["suspended_s"] < 4.5
    assert result.summary()["elapsed_s"] > suspend["suspended_s"] + 0.5
