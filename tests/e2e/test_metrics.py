"""report --metric: the views of stacks, weighed by joules and wake-ups."""

import os

import pytest
from pytest import approx

from tests.e2e.fake_machine import FakeMachine
from tests.e2e.support import assert_refused, build, line_of, needs_root, record, wattline

ZONE = "sys/class/powercap/intel-rapl:0"
WATTS = 10
ENERGY = ["--metric", "energy"]


@pytest.fixture(scope="module")
def metered(tmp_path_factory):
    """phases.c, on a machine with a meter."""
    folder = tmp_path_factory.mktemp("metered")
    program, machine = build(folder, "phases.c"), FakeMachine(folder / "root")
    machine.add(ZONE, name="package-0", energy_uj=0, max_energy_range_uj=10**12)
    flags = ["-a", "energy,hotspots", "-k", "poll-interval=50"]
    with machine.running(lambda s: machine.write(f"{ZONE}/energy_uj", int(s * WATTS * 1e6))):
        return record(folder, program, flags=flags, env=os.environ | machine.env)


@pytest.fixture(scope="module")
def woken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("woken")
    return record(folder, build(folder, "timers.c"), "sleep", "poll", flags=["-a", "energy"])


def total(rows, column):
    return sum(row[column] or 0 for row in rows)


def test_cpu_time_is_the_default(phases):
    assert phases.json("hotspots", "--metric", "cpu") == phases.json("hotspots")


@needs_root
@pytest.mark.parametrize("view", ["hotspots", "tree"])
@pytest.mark.parametrize("time", [[], ["--time", "0.1:0.3"]])
def test_joules_add_up_to_the_meter(metered, view, time):
    (meter,) = metered.rows("energy", *time)
    rows = metered.rows(view, *ENERGY, *time)
    assert meter["energy_j"] > 0
    assert total(rows, "self_j") == approx(meter["energy_j"])
    assert "self_s" not in rows[0]


@needs_root
def test_a_function_has_the_same_joules_in_every_view(metered):
    table = metered.json("energy", "--by", "function")["tables"]["energy"]
    joules = total([row for row in table if row["function"] == "burn"], "energy_j")
    chosen = [*ENERGY, "--function", "burn"]
    row = metered.functions(*ENERGY)["burn"]
    assert joules > 0
    assert row["self_j"] == approx(joules)
    assert metered.rows("callers", *chosen)[0]["total_j"] == approx(row["total_j"])
    assert total(metered.rows("source", *chosen), "self_j") == approx(joules)
    assert total(metered.rows("asm", *chosen), "self_j") >= joules * 0.999


@needs_root
def test_other_processes_have_a_name_among_the_functions(metered):
    # The thread that drives the meter is one.
    assert metered.functions(*ENERGY)["[other processes]"]["self_j"] > 0


@needs_root
@pytest.mark.parametrize(
    ("metric", "column", "counterpart"),
    [("wakeups", "self_wakeups", "wakeups"), ("sleep-lost", "self_s", "sleep_lost_s")],
)
def test_wakeups_are_charged_as_the_wakeups_view_charges_them(woken, metric, column, counterpart):
    causes = woken.rows("wakeups")
    line = line_of("timers.c", "/* arms poll */")
    own = [row for row in causes if row["function"] == "by_poll" and row["line"] == line]
    rows = woken.rows("hotspots", "--metric", metric, "--by", "function,line")
    charged = [row for row in rows if row["function"] == "by_poll" and row["line"] == line]
    assert own
    assert total(charged, column) == approx(total(own, counterpart))
    assert total(rows, column) == approx(total(causes, counterpart))


@pytest.mark.parametrize("metric", ["energy", "wakeups", "sleep-lost"])
def test_a_metric_that_was_not_recorded_names_its_analysis(phases, metric):
    finished = wattline("report", "hotspots", phases.path, "--metric", metric)
    assert_refused(finished, 1, metric, "-a energy")


def test_a_misspelt_metric_is_bad_usage(phases):
    assert_refused(wattline("report", "tree", phases.path, "--metric", "enrgy"), 2, "energy")


def test_a_view_without_stacks_takes_no_metric(phases):
    assert_refused(wattline("report", "idle", phases.path, *ENERGY), 2, "--metric")
