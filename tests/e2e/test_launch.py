"""Recording a command: its threads and children, its input and output, and the timing options."""

import signal
from pathlib import Path

import pytest

from tests.e2e.support import (
    WATTLINE,
    Result,
    about,
    build,
    output_of,
    record,
    wattline,
)


def test_each_thread_has_its_time_and_a_complete_stack(tmp_path: Path) -> None:
    result = record(tmp_path, build(tmp_path, "threads.c"), "light", 0.2, "heavy", 0.5)
    threads = result.by("thread")
    assert threads["light"]["self_s"] == about(0.2)
    assert threads["heavy"]["self_s"] == about(0.5)
    assert result.hottest_stack()[-2:] == ("work", "burn")
    assert result.summary()["complete_stacks_pct"] >= 98


def test_children_and_execs_are_followed(tmp_path: Path, spin: Path) -> None:
    result = record(tmp_path, build(tmp_path, "family.c"), 0.3, spin, 0.2)
    functions = result.functions()
    assert functions["in_parent"]["total_s"] == about(0.3)
    assert functions["in_child"]["total_s"] == about(0.3)
    assert result.by("process")["spin"]["self_s"] == about(0.2)
    (parent,) = result.by("pid", "--filter", "stack=in_parent")
    (child,) = result.by("pid", "--filter", "stack=in_child")
    assert list(result.by("pid", "--filter", "stack=outer")) == [parent] != [child]


def test_threads_shorter_than_the_interval_are_counted(tmp_path: Path, result: Result) -> None:
    program = build(tmp_path, "short_threads.c")
    worked_s = float(output_of(WATTLINE, "record", "-o", result.path, "--", program))
    summary = result.summary()
    assert 0.85 * worked_s < summary["cpu_s"] < 1.15 * summary["accounted_cpu_s"]
    assert summary["unsampled_s"] < 0.1 * summary["cpu_s"] or "unsampled" in result.notes()


@pytest.mark.parametrize(("ending", "status"), [("0", 0), ("3", 3), ("abort", 134)])
def test_exit_status_is_the_commands(spin: Path, result: Result, ending: str, status: int) -> None:
    assert wattline("record", "-o", result.path, "--", spin, 0.2, ending).returncode == status
    summary = result.summary()
    assert (summary["exit_status"], summary["truncated"]) == (status, False)
    assert summary["cpu_s"] == about(0.2)


def test_input_and_output_are_left_alone() -> None:
    finished = wattline("record", "--", "cat", input="one\ntwo")
    assert finished.stdout == "one\ntwo"
    assert "r000-hotspots.wlp" in finished.stderr
    assert "\033" not in finished.stderr


def test_quiet_prints_nothing() -> None:
    finished = wattline("record", "-q", "--", "true")
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "", "")


@pytest.mark.parametrize(
    "probe",
    [
        ["ls", "/proc/self/fd"],
        ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"],
        ["cat", "/proc/self/limits"],
        ["env", "--unset=NODE_OPTIONS"],  # test_jit_languages.py has what we put in that
        ["nice"],
    ],
    ids=["files", "signals", "limits", "environment", "priority"],
)
def test_the_command_inherits_nothing_of_ours(probe: list[str]) -> None:
    limit = ["prlimit", "--nofile=512:"]
    assert output_of(*limit, WATTLINE, "record", "--", *probe) == output_of(*limit, *probe)


def test_results_are_numbered_and_the_newest_is_read(tmp_path: Path) -> None:
    wattline("record", "--", "true")
    first = (tmp_path / "r000-hotspots.wlp").read_bytes()
    wattline("record", "--", "echo", "second")
    assert (tmp_path / "r000-hotspots.wlp").read_bytes() == first
    assert "echo second" in output_of(WATTLINE, "report")
    assert "r001-hotspots.wlp" in output_of(WATTLINE, "list", "results")


@pytest.mark.parametrize(("flags", "hz"), [([], 1000), (["-F", 200], 200), (["-F", 3000], 3000)])
def test_frequency_changes_the_samples_but_not_the_time(
    tmp_path: Path, spin: Path, flags: list[str], hz: int
) -> None:
    summary = record(tmp_path, spin, 0.5, flags=flags).summary()
    assert summary["samples"] / hz == about(0.5)
    assert summary["cpu_s"] == about(0.5)


def test_delay_leaves_the_start_out(tmp_path: Path, spin: Path, result: Result) -> None:
    flags = ["-s", 0.5, "-d", 0.3, "--stop-command"]
    script = f"/bin/true; exec {spin} 60"
    finished = wattline("record", "-o", result.path, *flags, "--", "sh", "-c", script)
    assert finished.returncode == 128 + signal.SIGTERM
    summary = result.summary()
    assert 0.29 < summary["elapsed_s"] < 30
    assert 0 < summary["cpu_s"] < summary["elapsed_s"] + 0.05
    assert list(result.by("process")) == ["spin"]
    assert result.hottest_stack()[-3:] == ("main", "outer", "burn")


def test_a_run_shorter_than_the_delay_says_so(tmp_path: Path, spin: Path) -> None:
    result = record(tmp_path, spin, 0.1, flags=["-s", 600])
    assert result.summary()["samples"] == 0
    assert "ended-early" in result.notes()


def test_the_command_outlives_the_duration(spin: Path, result: Result) -> None:
    assert wattline("record", "-o", result.path, "-d", 0.2, "--", spin, 1.2, 7).returncode == 7
    summary = result.summary()
    assert 0 < summary["cpu_s"] < 0.9
    assert summary["exit_status"] == 7


def test_the_sampler_can_be_chosen(tmp_path: Path, spin: Path) -> None:
    result = record(tmp_path, spin, 0.1, flags=["-k", "sampler=cpu-clock"])
    summary = result.summary()
    assert summary["sampler"] == "cpu-clock"
    events = result.rows("summary", "--table", "events")
    assert {"event": "cpu-clock", "count": summary["samples"]} in events


def test_without_stacks_completeness_is_unknown(tmp_path: Path, spin: Path) -> None:
    result = record(tmp_path, spin, 0.2, flags=["-k", "stacks=off"])
    assert result.rows("hotspots")[0]["function"] == "burn"
    assert result.summary()["complete_stacks_pct"] is None


def test_a_short_thread_has_time_only_while_it_lived(tmp_path):
    threads = build(tmp_path, "threads.c")
    result = record(tmp_path, "sh", "-c", f"sleep 0.3; {threads} brief 0.0005; true")
    assert "threads" in result.by("process")
    assert "threads" not in result.by("process", "--time", "0:0.25")
