"""Sleep states, frequencies, wake-ups and sensors, against what the guest is known to do."""

import itertools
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


@pytest.mark.parametrize("name", ["idle", "timers", "busy", "suspend", "hotplug"])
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
    rows, elapsed_s = result.rows("idle"), result.summary()["elapsed_s"]
    for cpu, (index, state) in itertools.product(CPUS, enumerate(SLEEP_STATES)):
        readings = re.findall(rf"^idle {cpu} {index} (\S+) (\d+)$", lab.text("idle.log"), re.M)
        (first_s, first_us), (last_s, last_us) = ((float(s), int(us)) for s, us in readings)
        # The recording also holds the program's start and exit, which the readings cannot.
        outside_s = elapsed_s - (last_s - first_s)
        excess_s = total(rows, "residency_s", cpu=cpu, state=state) - (last_us - first_us) / 1e6
        assert -0.01 * elapsed_s < excess_s < 0.01 * elapsed_s + outside_s, (cpu, state)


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


def test_a_command_is_recorded_with_the_whole_platform(lab: Lab) -> None:
    result = lab.result("target")
    assert {row["cpu"] for row in result.rows("idle")} == set(CPUS)
    assert result.summary()["energy_j"] >= BASE_W * 2
    assert 0 < result.summary()["target_wakeups_per_s"] < 100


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
    active_s = total(result.rows("idle"), "residency_s", state="active")
    expected_j = BASE_W * summary["elapsed_s"] + BUSY_W * active_s
    assert row["energy_j"] == pytest.approx(expected_j, rel=0.2)

    # The command's own readings are exact, but leave out its start and exit.
    first_uj, first_s, _, last_uj, last_s, _ = map(float, lab.text("busy.meter").split())
    read_j = (last_uj - first_uj) / 1e6
    outside_j = (summary["elapsed_s"] - (last_s - first_s)) * (BASE_W + BUSY_W * len(CPUS))
    assert 0.95 * read_j < row["energy_j"] < 1.05 * read_j + outside_j


@pytest.mark.parametrize("key", ["process", "function", "line"])
def test_joules_add_up_to_the_meter(lab: Lab, key: str) -> None:
    result = lab.result("busy")
    tables = result.json("energy", "--by", key, *lab.symbols)["tables"]
    metered_j = total(tables["meters"], "energy_j", in_total=True)
    assert total(tables["energy"], "energy_j") == pytest.approx(metered_j, rel=0.001)
    assert result.summary()["energy_j"] == pytest.approx(metered_j, rel=0.001)


def test_idle_is_charged_the_base_and_a_process_its_share_of_the_rest(lab: Lab) -> None:
    result = lab.result("busy")
    rows, summary = result.json("energy", "--by", "process")["tables"]["energy"], result.summary()
    base_j = BASE_W * summary["elapsed_s"]
    share = total(rows, "cpu_s", process="spin") / total(rows, "cpu_s")
    assert total(rows, "energy_j", part="idle") == pytest.approx(base_j, rel=0.35)
    assert total(rows, "energy_j", process="spin") == pytest.approx(
        share * (summary["energy_j"] - base_j), rel=0.35
    )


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


def test_the_samplers_interrupts_are_charged_to_the_collector(lab: Lab) -> None:
    rows = lab.result("timers").rows("wakeups")
    assert total(rows, "wakeups", cause="irq", source="arm-pmu") == 0
    assert total(rows, "wakeups", cause="collector") > 0


def test_a_cpu_is_unknown_while_offline_and_followed_again_after(lab: Lab) -> None:
    result = lab.result("hotplug")
    assert "CPU 3" in result.notes("idle")["cpu-offline"]
    assert total(result.rows("idle"), "residency_s", cpu=3, state="unknown") >= 0.5
    last_part = f"{result.summary()['elapsed_s'] - 0.5}:"
    states = {row["state"] for row in result.rows("idle", "--filter", "cpu=3", "--time", last_part)}
    assert states & set(SLEEP_STATES)
    assert "unknown" not in states


def test_calls_between_cpus_say_what_they_are_for(lab: Lab) -> None:
    sources = {
        row["source"] for row in lab.result("timers").rows("wakeups", "--filter", "cause=ipi")
    }
    assert any("interrupts" in source for source in sources), sources
