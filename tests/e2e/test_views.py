"""The views and their options, on a program whose profile is known."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from tests.e2e.support import VIEWS, Result, about, build, line_of, output_of, record

KEYS = ["process", "pid", "thread", "tid", "cpu", "module", "function", "file", "line"]
PHASES = {"first_phase": 0.5, "recurse": 0.1, "ping": 0.1, "last_phase": 0.3}

# Scripts depend on these.
TABLES = {
    "summary": (
        "run",
        "elapsed_s cpu_s cpus core_s arch sampler samples lost_samples complete_stacks_pct "
        "named_pct collector_cpu_s exit_status truncated wakeups_per_s_per_core energy_j",
    ),
    "hotspots": ("hotspots", "function module self_s self_pct total_s total_pct samples"),
    "tree": ("tree", "depth function module self_s total_s"),
    "callers": ("tree", "depth function module self_s total_s"),
    "source": ("lines", "file line text self_s total_s"),
    "asm": ("instructions", "address text file line self_s"),
}


def same(seconds: float) -> object:
    return pytest.approx(seconds, abs=1e-4)


@pytest.mark.parametrize("view", VIEWS)
def test_json_has_the_promised_columns(phases: Result, view: str) -> None:
    report = phases.json(view)
    table, columns = TABLES[view]
    assert report["view"] == view
    assert set(report["tables"][table][0]) >= set(columns.split())
    assert all(set(note) == {"level", "code", "text"} for note in report["notes"])


@pytest.mark.parametrize("view", VIEWS)
def test_csv_holds_the_same_as_json(phases: Result, view: str) -> None:
    rows = phases.rows(view)
    cells = csv.DictReader(io.StringIO(phases.text(view, "--format", "csv")))
    for row, written in zip(rows, cells, strict=True):
        assert list(written) == list(row)
        for column, value in row.items():
            text = written[column]
            assert (text if isinstance(value, str) else json.loads(text or "null")) == value


@pytest.mark.parametrize("view", VIEWS)
def test_text_in_a_pipe_names_the_hotspot_without_colour(phases: Result, view: str) -> None:
    text = phases.text(view)
    assert "burn" in text
    assert "\033" not in text


def test_the_summary_is_consistent(phases: Result) -> None:
    summary = phases.summary()
    assert summary["cpu_s"] == about(1)
    assert summary["core_s"] == same(summary["cpus"] * summary["elapsed_s"])
    assert summary["samples"] == sum(row["samples"] for row in phases.rows("hotspots"))
    assert summary["energy_j"] is None


def test_totals_are_right_and_count_recursion_once(phases: Result) -> None:
    functions = phases.functions()
    assert {name: functions[name]["total_s"] for name in PHASES} == about(PHASES)
    assert functions["pong"]["total_s"] == about(0.1)


@pytest.mark.parametrize("function", ["recurse", "ping", "pong"])
@pytest.mark.parametrize("view", ["tree", "callers", "source", "asm"])
def test_every_view_counts_recursion_once(phases: Result, view: str, function: str) -> None:
    heaviest = max(row["total_s"] for row in phases.rows(view, "--function", function))
    assert heaviest == pytest.approx(phases.functions()[function]["total_s"], abs=0.005)


@pytest.mark.parametrize("keys", [*KEYS, "process,thread,function"])
def test_any_grouping_adds_up(phases: Result, keys: str) -> None:
    rows = phases.rows("hotspots", "--by", keys)
    assert set(rows[0]) >= set(keys.split(","))
    times = [row["self_s"] for row in rows]
    assert times == sorted(times, reverse=True)
    assert sum(times) == same(phases.summary()["cpu_s"])
    assert sum(row["self_pct"] for row in rows) == pytest.approx(100, abs=0.1)


def test_each_tree_node_is_itself_plus_its_children(phases: Result) -> None:
    rows = phases.rows("tree")
    for at, row in enumerate(rows):
        below_s = 0
        for later in rows[at + 1 :]:
            if later["depth"] <= row["depth"]:
                break
            below_s += later["self_s"]
        assert row["total_s"] == same(row["self_s"] + below_s)
    assert ("main", *["recurse"] * 5, "burn") in {stack[-7:] for stack in phases.stacks()}


def test_callers_split_the_hottest_function(phases: Result) -> None:
    rows = phases.rows("callers")
    assert (rows[0]["depth"], rows[0]["function"]) == (0, "burn")
    assert {row["function"]: row["total_s"] for row in rows if row["depth"] == 1} == about(PHASES)


@pytest.mark.parametrize("view", ["source", "asm"])
def test_a_listing_adds_up_to_its_function(phases: Result, view: str) -> None:
    rows = phases.rows(view)
    assert sum(row["self_s"] for row in rows) == same(phases.functions()["burn"]["self_s"])
    assert max(rows, key=lambda row: row["self_s"])["line"] == line_of("burn.h", "the hot line")


def test_asm_is_in_order_and_names_what_it_calls(phases: Result) -> None:
    rows = phases.rows("asm", "--function", "first_phase")
    addresses = [int(row["address"], 16) for row in rows]
    assert addresses == sorted(set(addresses))
    assert re.match(r"(call|bl) .*burn", max(rows, key=lambda row: row["total_s"])["text"])


@pytest.mark.parametrize("test", ["function=burn", "module=pha*", "file=burn.h", "stack=ping"])
def test_a_filter_and_its_opposite_add_up(phases: Result, test: str) -> None:
    inside_s = phases.summary("--filter", test)["cpu_s"]
    outside_s = phases.summary("--filter", test.replace("=", "!="))["cpu_s"]
    assert inside_s > 0.05
    assert inside_s + outside_s == same(phases.summary()["cpu_s"])


def test_filters_on_one_key_widen_and_on_two_narrow(phases: Result) -> None:
    either = ["--filter", "stack=first_phase", "--filter", "stack=last_phase"]
    assert phases.summary(*either)["cpu_s"] == about(0.8)
    assert phases.rows("hotspots", *either, "--filter", "process=other") == []
    assert "nothing-chosen" in phases.notes("hotspots", "--filter", "process=other")


@pytest.mark.parametrize("view", ["hotspots", "tree", "source", "asm"])
def test_views_obey_filters(phases: Result, view: str) -> None:
    rows = phases.rows(view, "--filter", "stack=last_phase")
    assert sum(row["self_s"] for row in rows) == about(0.3)


def test_time_ranges_split_the_run(phases: Result) -> None:
    # The first phase cannot be over by then, however fast the machine is.
    early, late = ["--time", "0:0.4"], ["--time", "0.4:"]
    assert "last_phase" not in phases.functions(*early)
    assert phases.functions(*late)["last_phase"]["total_s"] == about(0.3)
    for column in ["cpu_s", "elapsed_s", "samples"]:
        parts = phases.summary(*early)[column] + phases.summary(*late)[column]
        assert parts == same(phases.summary()[column])


def test_limit_keeps_the_heaviest_rows(phases: Result) -> None:
    assert phases.rows("hotspots", "--limit", 2) == phases.rows("hotspots")[:2]
    assert len(phases.text("hotspots", "--limit", 2, "--format", "csv").splitlines()) == 3
    assert "main" not in phases.text("hotspots", "--limit", 1)
    assert "main" in phases.text("hotspots", "--limit", 0)


def test_table_picks_one_table(phases: Result) -> None:
    assert list(phases.json("summary", "--table", "events")["tables"]) == ["events"]
    assert phases.text("summary", "--table", "events", "--format", "csv").startswith("event,count")


def test_hostile_names_stay_text(tmp_path: Path) -> None:
    names = ["\033[2J\033]0;x\a", "=1+1", 'a,"b"\nc', "日本語", "\udcff\udcfe"]
    function = "@a,b\033[31m"
    program = build(tmp_path, "threads.c", "-g0")
    output_of("objcopy", "--redefine-sym", f"burn={function}", program)
    result = record(tmp_path, program, *(word for name in names for word in [name, 0.05]))

    assert set(result.by("thread")) >= set(names[:4])
    assert function in result.functions()
    for view in VIEWS:
        assert not re.search("[\0-\t\v-\x1f]", result.text(view))
    text = result.text("hotspots", "--by", "thread,function", "--format", "csv")
    assert "\033" not in text
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["thread"] for row in rows} >= {"'=1+1", 'a,"b"\nc', "日本語"}
    assert rows[0]["function"].startswith("'@a,b")
    assert not re.search("[\0-\t\v-\x1f]", result.text("hotspots", "--by", "thread"))
