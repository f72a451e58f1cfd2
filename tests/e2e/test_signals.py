"""Ending a recording with a signal."""

import os
import signal
import time
from pathlib import Path

import pytest

from tests.e2e.support import PATIENCE_S, WATTLINE, Result, background, is_running


@pytest.mark.parametrize(
    ("number", "to_group", "times"),
    [
        (signal.SIGINT, True, 1),
        (signal.SIGINT, True, 2),
        (signal.SIGINT, False, 1),
        (signal.SIGTERM, False, 1),
        (signal.SIGHUP, True, 1),
    ],
    ids=["interrupt", "interrupt-twice", "interrupt-recorder", "terminate-recorder", "hang-up"],
)
def test_a_signal_ends_it_cleanly(
    spin: Path, result: Result, number: int, to_group: bool, times: int
) -> None:
    # The tests may themselves run with these signals ignored.
    command = ["env", "--default-signal", WATTLINE, "record", "-o", result.path, "--", spin, 600]
    with background(*command) as recorder:
        result.wait_for("cpu_s", 0.2)
        for _ in range(times):
            (os.killpg if to_group else os.kill)(recorder.pid, number)
            time.sleep(0.05)
        assert recorder.wait(PATIENCE_S) == 128 + number
        (pid,) = result.by("pid")
        assert not is_running(pid)
    summary = result.summary()
    assert (summary["exit_status"], summary["truncated"]) == (128 + number, False)
    assert summary["cpu_s"] >= 0.2
    assert result.hottest_stack()[-1] == "burn"


def test_a_killed_recorder_leaves_a_result_and_the_command(spin: Path, result: Result) -> None:
    with background(WATTLINE, "record", "-o", result.path, "--", spin, 600) as recorder:
        result.wait_for("samples", 1)
        seen_s, seen_at = result.summary()["elapsed_s"], time.monotonic()
        time.sleep(2.5)  # longer than the file may lag
        recorded_s = seen_s + time.monotonic() - seen_at
        recorder.kill()
        recorder.wait()
        (pid,) = result.by("pid")
        assert is_running(pid)
    summary = result.summary()
    assert summary["truncated"] is True
    assert summary["exit_status"] is None
    assert summary["elapsed_s"] >= recorded_s - 2
    assert "cut off" in result.text("hotspots")
    assert result.hottest_stack()[-3:] == ("main", "outer", "burn")
    assert any("the hot line" in row["text"] for row in result.rows("source"))


COUNT_SIGNALS = """
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
print(flush=True)
signal.sigwait([signal.SIGTERM])
sys.exit(2 if signal.sigtimedwait([signal.SIGTERM], 1) else 1)
"""


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_slow_command_gets_a_signal_once(result, send):
    command = ["--", "/usr/bin/python3", "-c", COUNT_SIGNALS]
    with background(WATTLINE, "record", "-o", result.path, *command) as recorder:
        recorder.stdout.readline()
        send(recorder.pid, signal.SIGTERM)
        assert recorder.wait(PATIENCE_S) == 1


def test_a_signal_meant_for_the_command_does_not_end_the_recording(result):
    command = ["--", "sh", "-c", "trap 'exit 7' USR1; kill -USR1 0; sleep 60"]
    with background(WATTLINE, "record", "-o", result.path, *command) as recorder:
        assert recorder.wait(PATIENCE_S) == 7
    assert result.summary()["truncated"] is False
