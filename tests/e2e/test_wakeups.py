"""Wake-ups and their causes, from this machine's own kernel."""

import os
import signal
from pathlib import Path

import pytest

from tests.e2e.support import (
    WATTLINE,
    Result,
    assert_refused,
    background,
    build,
    line_of,
    needs_root,
    output_of,
    record,
    record_timers,
    wait_until,
    wattline,
)

TIMES = 100
TIMERS = ["sleep", "poll", "epoll", "futex", "timerfd", "posix", "socket"]
ENERGY = ["-a", "energy"]


@pytest.fixture(scope="module")
def timers(tmp_path_factory):
    return build(tmp_path_factory.mktemp("timers"), "timers.c", "-D_FORTIFY_SOURCE=2")


@pytest.fixture(scope="module")
def all_timers(timers):
    firings = {f"by_{timer}": TIMES for timer in TIMERS}
    return record_timers(timers.parent, timers, *TIMERS, firings=firings)


def rows_at(result, marker, *arguments):
    line = line_of("timers.c", f"/* {marker} */")
    rows = result.rows("wakeups", *arguments)
    return [row for row in rows if row["line"] == line and row["file"].endswith("timers.c")]


@needs_root
@pytest.mark.parametrize("timer", TIMERS)
def test_a_timer_is_found_at_the_line_that_armed_it(all_timers, timer):
    (row,) = rows_at(all_timers, f"arms {timer}", "--filter", "cause=timer")
    assert (row["process"], row["function"]) == ("timers", f"by_{timer}")
    assert row["events"] == pytest.approx(TIMES, rel=0.02)
    assert f";run;by_{timer};" in row["stack"]


@needs_root
def test_each_exit_from_idle_has_one_cause(all_timers):
    rows = all_timers.rows("wakeups")
    exits = sum(row["entries"] for row in all_timers.rows("idle") if row["state"] == "active")
    unknown = sum(row["wakeups"] for row in rows if row["cause"] == "unknown")
    assert sum(row["wakeups"] for row in rows) == exits
    assert unknown <= 0.02 * exits
    run = all_timers.summary()
    assert run["wakeups_per_s_per_core"] == pytest.approx(exits / run["core_s"])
    assert 0 <= run["target_wakeups_per_s"] <= exits / run["elapsed_s"]


@needs_root
def test_wakeups_can_be_grouped_and_cut_in_time(all_timers):
    def total(*arguments):
        return sum(row["events"] for row in all_timers.rows("wakeups", *arguments))

    assert total("--by", "cpu") == total("--by", "cause,thread") == total()
    assert total("--time", ":0.3") + total("--time", "0.3:") == total()
    assert 0 < total("--time", ":0.3") < total()


@needs_root
def test_hotspots_hold_only_the_target(all_timers):
    assert set(all_timers.by("process")) <= {"timers", "wattline"}  # its name until the exec


@needs_root
@pytest.mark.parametrize("channel", ["pipe", "tcp"])
def test_a_message_is_charged_to_its_sender(tmp_path, timers, channel):
    result = record(tmp_path, timers, channel, flags=ENERGY)
    rows = rows_at(result, "sends", "--filter", "cause=scheduler")
    (row,) = (row for row in rows if row["source"] == "wakes timers")
    # A receiver that is late gets two messages for one waking.
    assert TIMES / 2 < row["events"] <= TIMES


@needs_root
def test_a_poller_outranks_a_burst_of_work(tmp_path, timers):
    def ranked():
        result = record(tmp_path, timers, "poll", "burst", flags=ENERGY)
        rows = result.rows("wakeups", "--filter", "cause=timer", "--filter", "process=timers")
        woke_enough = sum(row["wakeups"] for row in rows) > TIMES / 2
        return woke_enough and (result, [row["function"] for row in rows])

    result, functions = wait_until(ranked, "a run in which the CPUs get to sleep")
    assert functions == ["by_poll", "in_one_burst"]
    assert result.functions()["in_one_burst"]["total_s"] > 0.03


@needs_root
def test_a_timer_armed_before_the_recording_has_its_process(result):
    # The timer is started once, and fires only after the recording has begun.
    script = "import signal; signal.signal(14, lambda *_: print(flush=True)); "
    script += "signal.setitimer(0, 0.02, 0.02); print(flush=True)\nwhile True: signal.pause()"
    with background("/usr/bin/python3", "-c", script) as ticker:
        ticker.stdout.readline()
        output_of(WATTLINE, "record", "-a", "sleep", "--system", "-d", 0.5, "-o", result.path)
    rows = result.rows("wakeups", "--by", "source", "--filter", f"pid={ticker.pid}")
    assert {row["source"]: row["events"] for row in rows}["setitimer or alarm"] > 5


@needs_root
def test_the_whole_system_is_not_sampled_by_a_clock(result):
    output_of(WATTLINE, "record", *ENERGY, "--system", "-d", 2.5, "-o", result.path)
    run = result.summary()
    assert run["sampler"] != "cpu-clock"
    assert run["elapsed_s"] == pytest.approx(2.5)
    assert 0 < run["cpu_s"] <= run["core_s"]
    (own,) = result.rows("wakeups", "--by", "cause", "--filter", "cause=collector")
    assert own["events"] >= 2


@needs_root
def test_sums_agree_without_a_timeline(tmp_path, timers):
    flags = ["-k", "timeline=off"]
    result = record_timers(tmp_path, timers, "poll", firings={"by_poll": TIMES}, flags=flags)
    (row,) = rows_at(result, "arms poll")
    assert row["events"] == pytest.approx(TIMES, rel=0.02)
    residency_s = sum(row["residency_s"] for row in result.rows("idle"))
    assert residency_s == pytest.approx(result.summary()["core_s"])


@needs_root
def test_lost_events_become_unknown_time(result):
    # Each round trip wakes two tasks, and a stopped recorder has room for only so many.
    script = "import os; a, b = os.pipe(), os.pipe(); input(); child = os.fork()\n"
    script += "for _ in range(20000):\n"
    script += "    if child: os.write(a[1], b'x'); os.read(b[0], 1)\n"
    script += "    else: os.read(a[0], 1); os.write(b[1], b'x')\n"
    script += "if child: print(flush=True); input()"
    command = ["--", "/usr/bin/python3", "-c", script]
    with background(WATTLINE, "record", "-a", "sleep", "-o", result.path, *command) as recorder:
        result.wait_for("elapsed_s", 0.5)
        os.kill(recorder.pid, signal.SIGSTOP)
        print(file=recorder.stdin, flush=True)
        recorder.stdout.readline()
        os.kill(recorder.pid, signal.SIGCONT)
        recorder.communicate("\n")
    assert "lost-samples" in result.notes("idle")
    rows = result.rows("idle")
    assert sum(row["residency_s"] for row in rows if row["state"] == "unknown") > 0
    assert sum(row["residency_s"] for row in rows) == pytest.approx(result.summary()["core_s"])


@needs_root
def test_tracing_leaves_no_mount_behind(tmp_path):
    mounts = Path("/proc/self/mounts").read_text()
    assert output_of(WATTLINE, "record", "-a", "sleep", "--", "cat", "/proc/self/mounts") == mounts


def test_a_plain_user_gets_counts_and_is_told_what_root_adds(plain_user):
    program = build(plain_user.folder, "timers.c")
    result = Result(plain_user.folder / "result.wlp")
    output_of(*plain_user.record_command(result, *ENERGY, "--", program, "poll"))
    assert "root" in result.notes("wakeups")["tracing-denied"]
    (row,) = result.rows("wakeups", "--filter", "process=timers")
    assert TIMES <= row["events"] <= 1.2 * TIMES
    assert row["wakeups"] is None
    residency_s = sum(row["residency_s"] for row in result.rows("idle"))
    assert residency_s == pytest.approx(result.summary()["core_s"])


def test_a_result_without_power_data_says_so(phases):
    for view in ["idle", "frequency", "wakeups"]:
        assert phases.rows(view) == []
        assert "-a energy" in phases.notes(view)["not-recorded"]
    assert phases.summary()["wakeups_per_s_per_core"] is None
    assert_refused(wattline("report", "hotspots", phases.path, "--by", "cause"), 2, "wakeups")
