"""Each failure gives one message with a remedy, and harms nothing."""

import os
import struct
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.e2e.support import (
    VIEWS,
    WATTLINE,
    Result,
    assert_refused,
    run,
    wattline,
)

MAGIC = b"\x89WLP\r\n\x1a\n"
HEADER_BYTES = len(MAGIC) + 4

# Each example overwrites the one file, so the examples may share a folder.
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


def test_nothing_to_record() -> None:
    assert_refused(wattline("record"), 125, "COMMAND", "-p", "--system")


def test_a_missing_command_leaves_no_result(tmp_path: Path) -> None:
    assert_refused(wattline("record", "--", "no-such-program"), 127, "no-such-program", "PATH")
    assert list(tmp_path.iterdir()) == []


def test_a_command_that_cannot_run_spares_the_earlier_result(result: Result) -> None:
    result.path.write_text("earlier")
    Path("script").touch()
    assert_refused(wattline("record", "-o", result.path, "--", "./script"), 126, "script", "chmod")
    assert result.path.read_text() == "earlier"


def test_a_dead_process(tmp_path: Path) -> None:
    with subprocess.Popen(["true"]) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        assert_refused(wattline("record", "-p", process.pid), 125, process.pid)  # a zombie
    assert_refused(wattline("record", "-p", process.pid), 125, process.pid, "pgrep")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("path", ["missing/out.wlp", ".", "/dev/full"])
def test_an_unwritable_path_stops_the_command_from_starting(path: str) -> None:
    assert_refused(wattline("record", "-o", path, "--", "echo", "ran"), 125, path, "-o")


def test_a_disk_that_fills_up_does_not_harm_the_command(spin: Path, result: Result) -> None:
    command = [WATTLINE, "record", "-q", "-o", result.path, "--"]
    finished = run("prlimit", "--fsize=1500", *command, "sh", "-c", f"{spin} 2 && echo finished")
    assert (finished.returncode, finished.stdout) == (125, "finished\n")
    (message,) = finished.stderr.splitlines()
    assert str(result.path) in message
    assert "-o" in message
    assert result.summary()["truncated"] is True


def test_a_report_that_cannot_be_written_fails(phases: Result) -> None:
    finished = run("sh", "-c", '"$@" >/dev/full', "sh", WATTLINE, "report", phases.path)
    assert_refused(finished, 1, "No space left")


def test_no_result_to_report() -> None:
    assert_refused(wattline("report"), 1, "wattline record")
    assert_refused(wattline("report", "hotspots", "gone.wlp"), 1, "gone.wlp")


@pytest.mark.parametrize("content", [b"", b"some text\n" * 9, b"PERFILE2" + bytes(99), MAGIC])
def test_a_file_that_is_not_a_result(result: Result, content: bytes) -> None:
    result.path.write_bytes(content)
    assert_refused(wattline("report", result.path), 1, result.path, "not a wattline result")


def test_a_pipe_is_refused_without_waiting(result: Result) -> None:
    os.mkfifo(result.path)
    assert_refused(wattline("report", result.path), 1, result.path)


def test_a_newer_format(phases: Result, result: Result) -> None:
    body = phases.path.read_bytes()[HEADER_BYTES:]
    result.path.write_bytes(MAGIC + struct.pack("<I", 999) + body)
    assert_refused(wattline("report", result.path), 1, result.path, "newer")


def assert_whole_or_flagged(damaged: Result, whole: Result, view: str) -> None:
    assert damaged.json(view)["view"] == view
    summary, expected = damaged.summary(), whole.summary()
    assert summary["samples"] <= expected["samples"]
    assert summary["samples"] == expected["samples"] or {"truncated", "damaged"} & set(
        damaged.notes()
    )


@seeded
@given(place=st.integers(0, 9999), view=st.sampled_from(VIEWS))
def test_a_cut_off_file_opens(phases: Result, result: Result, place: int, view: str) -> None:
    content = phases.path.read_bytes()
    result.path.write_bytes(content[: max(HEADER_BYTES, len(content) * place // 10000)])
    assert_whole_or_flagged(result, phases, view)


@seeded
@given(place=st.integers(0, 9999), junk=st.binary(min_size=1), view=st.sampled_from(VIEWS))
def test_a_damaged_file_opens(
    phases: Result, result: Result, place: int, junk: bytes, view: str
) -> None:
    content = bytearray(phases.path.read_bytes())
    at = max(HEADER_BYTES, len(content) * place // 10000)
    content[at : at + len(junk)] = junk
    result.path.write_bytes(content)
    assert_whole_or_flagged(result, phases, view)


def test_output_does_not_replace_a_file_of_another_kind(tmp_path):
    (tmp_path / "app").write_text("precious")
    assert_refused(wattline("record", "-o", "app", "--", "true"), 125, "app", "not a result")
    assert (tmp_path / "app").read_text() == "precious"
