"""Sleep states and frequencies that are polled, because no tracepoint gives them."""

import os
from pathlib import Path

import pytest

from tests.e2e.fake_machine import FakeMachine
from tests.e2e.support import PlainUser, Result, Row, Word, needs_root, output_of, record

CPU = "sys/devices/system/cpu"
PMUS = "sys/bus/event_source/devices"
QUICK = ["-k", "poll-interval=100"]
# The kernel's software PMU stands in for the hardware: one event counts ns, and one never counts.
SOFTWARE, CLOCK, NOTHING = 1, "event=0x00", "event=0x09"


def record_as(
    user: PlainUser, machine: FakeMachine | None, analysis: str, *command: Word
) -> Result:
    result = Result(user.folder / "result.wlp")
    words = user.record_command(result, "-a", analysis, *QUICK, "--", *command)
    output_of(*words, cwd=user.folder, env=os.environ | (machine.env if machine else {}))
    if "cpu_idle" in {row["event"] for row in result.json("summary")["tables"]["events"]}:
        pytest.skip("plain users may trace on this machine")
    return result


def states(result: Result, cpu: int = 0) -> dict[str, Row]:
    return {row["state"]: row for row in result.rows("idle") if row["cpu"] == cpu}


def with_own_stat(root: Path) -> FakeMachine:
    """A machine of one CPU, whose /proc is real but for /proc/stat."""
    (root / "proc").mkdir(parents=True)
    for name in ["self", "sys", "cpuinfo", "kallsyms"]:
        (root / "proc" / name).symlink_to(Path("/proc") / name)
    (root / CPU).mkdir(parents=True)
    (root / CPU / "online").write_text("0\n")
    machine = FakeMachine(root)
    for index, name in enumerate(["C1", "C6"]):
        machine.add(f"{CPU}/cpu0/cpuidle/state{index}", name=name, time=10**9, usage=500)
    return machine


def set_idle(machine: FakeMachine, idle_s: float, cpu: int = 0) -> None:
    machine.write("proc/stat", f"cpu  1 1 1 1 1\ncpu{cpu} 5 0 5 {int(idle_s * 100) + 10**6} 7 0 0")


def test_a_plain_users_rows_add_up(plain_user: PlainUser) -> None:
    cpu = min(os.sched_getaffinity(0))
    busy = ["taskset", "-c", cpu, "sh", "-c", "timeout 1 sh -c 'while :; do :; done'; true"]
    result = record_as(plain_user, None, "sleep", *busy)
    rows = states(result, cpu)
    assert sum(row["residency_pct"] for row in rows.values()) == pytest.approx(100, abs=0.01)
    assert rows["active"]["residency_pct"] > 50


def test_cpuidle_gives_time_and_entries(plain_user: PlainUser) -> None:
    machine = with_own_stat(plain_user.folder / "machine")

    def update(now_s: float) -> None:
        for index, (share, rate) in enumerate([(0.2, 1000), (0.5, 100)]):
            folder = f"{CPU}/cpu0/cpuidle/state{index}"
            machine.add(folder, time=int(now_s * share * 1e6), usage=int(now_s * rate))
        set_idle(machine, now_s * 0.7)

    with machine.running(update):
        rows = states(record_as(plain_user, machine, "sleep", "sleep", 2))
    for state, percent in {"C1": 20, "C6": 50, "active": 30}.items():
        assert rows[state]["residency_pct"] == pytest.approx(percent, abs=10)
    assert rows["C1"]["entries"] == pytest.approx(10 * rows["C6"]["entries"], rel=0.1)


def test_a_cpu_that_never_wakes_is_not_active(plain_user: PlainUser) -> None:
    machine = with_own_stat(plain_user.folder / "machine")
    with machine.running(lambda now_s: set_idle(machine, now_s)):
        rows = states(record_as(plain_user, machine, "sleep", "sleep", 2))
    assert rows["idle"]["residency_pct"] > 75
    assert rows["idle"]["entries"] is None


def test_an_offline_cpu_is_unknown(plain_user: PlainUser) -> None:
    machine = with_own_stat(plain_user.folder / "machine")
    set_idle(machine, 0, cpu=1)
    result = record_as(plain_user, machine, "sleep", "sleep", 0.3)
    assert list(states(result)) == ["unknown"]
    assert "cpu0" in result.notes("idle")["cpu-counters-gap"]


def test_time_in_state_gives_frequencies(plain_user: PlainUser) -> None:
    machine = FakeMachine(plain_user.folder / "machine")

    def update(now_s: float) -> None:
        slow, fast = 10**6 + int(now_s * 25), 10**6 + int(now_s * 75)
        table = f"600000 {slow}\n1200000 88\n1800000 {fast}"
        machine.write(f"{CPU}/cpu0/cpufreq/stats/time_in_state", table)

    with machine.running(update):
        result = record_as(plain_user, machine, "frequency", "sleep", 1)
    shares = {row["mhz"]: row["residency_pct"] for row in result.rows("frequency")}
    assert shares == pytest.approx({600: 25, 1800: 75}, abs=3)


def test_the_current_frequency_is_the_last_resort(tmp_path: Path) -> None:
    machine = FakeMachine(tmp_path / "machine")
    options = {"flags": ["-a", "frequency", *QUICK], "env": os.environ | machine.env}
    result = record(tmp_path, "sleep", 0.2, **options)
    assert result.rows("frequency") == []
    assert "no-frequencies" in result.notes("frequency")

    machine.add(f"{CPU}/cpu0/cpufreq", scaling_driver="amd-pstate-epp", scaling_cur_freq=2400000)
    result = record(tmp_path, "sleep", 0.2, **options)
    assert [(row["cpu"], row["mhz"]) for row in result.rows("frequency")] == [(0, 2400)]
    assert "frequency-sampled" in result.notes("frequency")


def add_pmus(machine: FakeMachine) -> None:
    machine.add(f"{PMUS}/msr/events", tsc=CLOCK, aperf=CLOCK, mperf=CLOCK)
    machine.add(f"{PMUS}/cstate_core/events", **{"c6-residency": CLOCK, "c7-residency": NOTHING})
    machine.add(f"{PMUS}/cstate_pkg/events", **{"c10-residency": NOTHING})
    for pmu in ["msr", "cstate_core", "cstate_pkg"]:
        machine.add(f"{PMUS}/{pmu}", type=SOFTWARE, cpumask=0)
    for scope in ["cpu", "system"]:
        machine.write(f"{CPU}/cpuidle/low_power_idle_{scope}_residency_us", 12345)


@needs_root
def test_hardware_counters_are_read_against_the_tsc(tmp_path: Path) -> None:
    machine = FakeMachine(tmp_path / "machine")
    add_pmus(machine)
    flags = ["-a", "sleep,frequency", *QUICK]
    result = record(tmp_path, "sleep", 1, flags=flags, env=os.environ | machine.env)
    rows = result.json("idle")["tables"]["hardware"]
    assert len(rows) == 4
    assert {(row["scope"], row["state"]): row["residency_pct"] for row in rows} == {
        ("core", "C6"): pytest.approx(100, abs=20),
        ("core", "C7"): 0,
        ("package", "C10"): 0,
        ("system", "S0ix"): 0,
    }
    assert {row["mhz"] for row in result.rows("frequency")} == {1000}


def test_refused_counters_give_the_remedy(plain_user: PlainUser) -> None:
    machine = FakeMachine(plain_user.folder / "machine")
    add_pmus(machine)
    result = record_as(plain_user, machine, "sleep", "sleep", 0.2)
    assert "root" in result.notes("idle")["cpu-counters-denied"]
    rows = result.json("idle")["tables"]["hardware"]
    assert {row["state"] for row in rows} == {"C10", "S0ix"}
