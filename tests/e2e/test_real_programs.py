"""Real programs profile correctly, and the shares are the true ones."""

import json
from pathlib import Path

import pytest

from tests.e2e.support import ROOT, VIEWS, WATTLINE, Result, build, output_of, record
from tests.workloads import SHORT_SIZES, WORKLOADS

# Where most of each one's time is.
BUSIEST_PROCESS = {"g++": "cc1plus", "make": "cc1", "sqlite": "sqlite3"}


@pytest.fixture(scope="module", params=WORKLOADS)
def name(request: pytest.FixtureRequest) -> str:
    return request.param


@pytest.fixture(scope="module")
def workload(name: str, tmp_path_factory: pytest.TempPathFactory) -> Result:
    folder = tmp_path_factory.mktemp("workload")
    command = WORKLOADS[name](folder, SHORT_SIZES[name])
    # The shell's account of its child is a measure that owes nothing to wattline.
    script = 'TIMEFORMAT="%U %S"; { time "${@:2}"; } 2>"$1"'
    return record(folder, "bash", "-c", script, "bash", folder / "times", *command)


def test_stacks_are_complete(workload: Result) -> None:
    assert workload.summary()["complete_stacks_pct"] >= 99


def test_cpu_time_is_what_the_kernel_counted(workload: Result) -> None:
    counted_s = sum(map(float, workload.path.with_name("times").read_text().split()))
    assert workload.summary()["cpu_s"] == pytest.approx(counted_s, rel=0.1)


def test_time_is_in_the_right_process(name: str, workload: Result) -> None:
    assert workload.rows("hotspots", "--by", "process")[0]["process"] == BUSIEST_PROCESS[name]


def test_parts_add_up(workload: Result) -> None:
    whole = pytest.approx(workload.summary()["cpu_s"], rel=1e-3)
    assert sum(row["self_s"] for row in workload.rows("hotspots")) == whole
    assert sum(row["total_s"] for row in workload.rows("tree") if row["depth"] == 0) == whole


def test_every_view_has_rows(workload: Result) -> None:
    assert [view for view in VIEWS if not workload.rows(view)] == []


def test_shares_match_a_program_that_times_itself(tmp_path: Path, result: Result) -> None:
    program = build(tmp_path, ROOT / "bench/self_timed.c")
    truth = json.loads(output_of(WATTLINE, "record", "-o", result.path, "--", program))
    functions = result.functions()
    assert {name: functions[name]["self_pct"] for name in truth} == pytest.approx(truth, abs=2)
