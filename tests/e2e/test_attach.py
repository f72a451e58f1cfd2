"""Recording what is already running: one process, or the whole system."""

import re
import signal
from pathlib import Path

import pytest

from tests.e2e.support import (
    PATIENCE_S,
    WATTLINE,
    Result,
    about,
    assert_refused,
    background,
    build,
    needs_root,
    output_of,
    run,
    wait_until,
)


@pytest.fixture(scope="module")
def crowd(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build(tmp_path_factory.mktemp("crowd"), "crowd.c")


def record_crowd(crowd: Path, result: Result, threads: int, each_s: float, *prefix: str) -> None:
    """Attaches before the threads start their work, and stays until the process exits."""
    with background(crowd, threads, each_s) as target:
        assert target.stdout.readline() == "ready\n"
        command = [*prefix, WATTLINE, "record", "-o", result.path, "-p", target.pid]
        with background(*command) as recorder:
            result.wait_for("elapsed_s", 0.01)
            target.stdin.close()
            assert recorder.wait(PATIENCE_S) == 0
        assert target.wait() == 0


def test_attaching_covers_existing_threads(crowd: Path, result: Result) -> None:
    record_crowd(crowd, result, 3, 0.3)
    threads = result.by("tid", "--filter", "stack=work")
    assert [row["self_s"] for row in threads.values()] == [about(0.3)] * 3
    assert result.summary()["complete_stacks_pct"] >= 99


def test_a_soft_file_limit_does_not_cost_threads(crowd: Path, result: Result) -> None:
    record_crowd(crowd, result, 2000, 0.002, "prlimit", "--nofile=1024:")
    assert len(result.by("tid")) >= 2000


def test_a_hard_file_limit_is_named_with_the_value_needed(crowd: Path, result: Result) -> None:
    with background(crowd, 200, 0) as target:
        assert target.stdout.readline() == "ready\n"
        command = [WATTLINE, "record", "-o", result.path, "-d", 0.1, "-p", target.pid]
        refusal = run("prlimit", "--nofile=64", *command)
        assert_refused(refusal, 125, "64", "ulimit -n")
        (needed,) = re.findall(r"ulimit -n (\d+)", refusal.stderr)
        assert run("prlimit", f"--nofile={needed}", *command).returncode == 0
        assert target.poll() is None


def test_the_process_runs_on_after_an_interrupt(spin: Path, result: Result) -> None:
    with background(spin, 600) as target:
        with background(WATTLINE, "record", "-o", result.path, "-p", target.pid) as recorder:
            result.wait_for("samples", 50)
            recorder.send_signal(signal.SIGINT)
            assert recorder.wait(PATIENCE_S) == 0
        assert target.poll() is None
    assert result.summary()["truncated"] is False
    assert result.hottest_stack()[-3:] == ("main", "outer", "burn")


def test_a_deleted_program_still_has_names(tmp_path: Path, result: Result) -> None:
    program = build(tmp_path, "spin.c")
    with background(program, 600) as target:
        wait_until(lambda: "libc" in Path(f"/proc/{target.pid}/maps").read_text(), "its start")
        program.unlink()
        output_of(WATTLINE, "record", "-o", result.path, "-d", 0.4, "-p", target.pid)
    assert result.hottest_stack()[-3:] == ("main", "outer", "burn")


@needs_root
def test_the_system_includes_a_process_that_forked_earlier(tmp_path: Path, result: Result) -> None:
    with background(build(tmp_path, "family.c"), 600) as parent:
        child = int(parent.stdout.readline())
        output_of(WATTLINE, "record", "-o", result.path, "--system", "-d", 0.6)
    for pid, caller in [(parent.pid, "in_parent"), (child, "in_child")]:
        assert result.hottest_stack("--filter", f"pid={pid}")[-3:] == ("main", caller, "burn")
    summary = result.summary()
    assert summary["cpu_s"] <= 1.05 * summary["core_s"]


@needs_root
def test_the_system_is_recorded_while_a_command_runs(spin: Path, result: Result) -> None:
    output_of(WATTLINE, "record", "-o", result.path, "--system", "--", spin, 0.3)
    assert result.by("module_path")[str(spin)]["self_s"] == about(0.3)
