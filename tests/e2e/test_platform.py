"""Devices, temperatures, wakeup sources and supplies, on made-up and published sysfs trees."""

import os
import shutil
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from tests.e2e.fake_machine import FakeMachine
from tests.e2e.support import (
    ROOT,
    WATTLINE,
    PlainUser,
    Result,
    Row,
    Word,
    background,
    build,
    output_of,
    record,
)

TREES = ROOT.parent / "shared/data/sysfs"
TABLES = [
    "devices",
    "device_frequencies",
    "temperatures",
    "throttling",
    "wakeup_sources",
    "backlight",
    "power_supplies",
    "suspends",
]
KNOBS = ["-k", "cpu-sampling=off", "-k", "platform-data=on", "-k", "poll-interval=20"]
ZONE = "sys/class/thermal/thermal_zone0"
WIFI = "sys/bus/pci/devices/0000:01:00.0"
# Boot time gains 100 s on the monotonic clock once the file "resumed" exists, as in a suspend.
SUSPEND = """
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *time)
{
    long result = syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_BOOTTIME && access("resumed", F_OK) == 0)
        time->tv_sec += 100;
    return (int)result;
}
"""


@pytest.fixture
def machine(tmp_path: Path) -> FakeMachine:
    return FakeMachine(tmp_path / "machine")


def glance(machine: FakeMachine, *flags: Word) -> Result:
    env = os.environ | machine.env
    return record(machine.root.parent, "sleep", 0.3, flags=[*KNOBS, *flags], env=env)


def record_steps(machine: FakeMachine, *steps: Callable[[], Any], step_s: float = 0.5) -> Result:
    """Records for a while before each step and after the last."""
    result = Result(machine.root.parent / "steps.wlp")
    command = [WATTLINE, "record", "-o", result.path, *KNOBS, "--", "cat"]
    with background(*command, env=os.environ | machine.env) as recorder:
        result.wait_for("elapsed_s", step_s)
        for step in steps:
            step()
            result.wait_for("elapsed_s", result.summary()["elapsed_s"] + step_s)
        _, messages = recorder.communicate()
        assert recorder.returncode == 0, messages
    return result


def table(result: Result, name: str, *arguments: Word) -> dict[str, Row]:
    """Rows by their first column, in order."""
    rows = result.json("platform", *arguments)["tables"][name]
    return {next(iter(row.values())): row for row in rows}


def notes(result: Result, code: str) -> list[str]:
    return [note["text"] for note in result.json("platform")["notes"] if note["code"] == code]


def add_device(machine: FakeMachine, folder: str, status: str, control: str = "auto") -> None:
    machine.add(
        f"{folder}/power",
        runtime_status=status,
        control=control,
        runtime_active_time=9000,
        runtime_suspended_time=7000,
    )


def test_a_bare_machine_has_every_table_and_one_note(machine: FakeMachine) -> None:
    result = glance(machine)
    assert result.json("platform")["tables"] == {name: [] for name in TABLES}
    (note,) = notes(result, "platform-missing")
    assert "temperatures" in note
    assert "platform-data=on" in note
    assert "Temperatures" not in result.text("platform")


def test_counters_give_what_they_gained(machine: FakeMachine) -> None:
    mouse, lock = "sys/bus/usb/devices/1-1", "sys/class/wakeup/wakeup7"
    throttle, gpu = "sys/devices/system/cpu/cpu0/thermal_throttle", "sys/class/devfreq/gpu"
    add_device(machine, WIFI, "active")
    add_device(machine, mouse, "active", control="on")
    add_device(machine, "sys/bus/platform/devices/dull", "unsupported")
    machine.write(f"{mouse}/product", "Mouse")
    machine.add("sys/class/wakeup/wakeup1", name="quiet", active_count=4, total_time_ms=70)
    machine.add(lock, name="sync", active_count=10, total_time_ms=5000)
    machine.add(throttle, core_throttle_count=5, package_throttle_count=1)
    machine.write(f"{throttle}/core_throttle_total_time_ms", 100)
    stats = (
        "     From  :   To\n           : 200000000 800000000   time(ms)\n"
        "  200000000:         0         3 {:9}\n* 800000000:         2         0 {:9}\n"
        "Total transition : 5"
    )
    machine.write(f"{gpu}/trans_stat", stats.format(1000, 2000))

    def gain() -> None:
        machine.add(f"{WIFI}/power", runtime_active_time=9050, runtime_suspended_time=7150)
        machine.write(f"{mouse}/power/runtime_active_time", 9200)
        machine.add(lock, active_count=13, total_time_ms=5120)
        machine.add(throttle, core_throttle_count=7, package_throttle_count=4)
        machine.write(f"{throttle}/core_throttle_total_time_ms", 140)
        machine.write(f"{gpu}/trans_stat", stats.format(1030, 2090))

    result = record_steps(machine, gain)
    devices = table(result, "devices")
    assert list(devices) == ["usb/1-1", "pci/0000:01:00.0"]
    assert devices["usb/1-1"]["description"] == "Mouse"
    assert [row["kept_on"] for row in devices.values()] == [True, False]
    assert devices["pci/0000:01:00.0"]["active_pct"] == pytest.approx(25)
    assert devices["pci/0000:01:00.0"]["suspended_s"] == pytest.approx(0.15)
    sources = table(result, "wakeup_sources").values()
    assert [(row["source"], row["held_s"], row["count"]) for row in sources] == [
        ("sync", pytest.approx(0.12), 3),
        ("quiet", 0, 0),
    ]
    limiters = table(result, "throttling").values()
    assert [(row["limiter"], row["throttled_s"], row["count"]) for row in limiters] == [
        ("core of cpu0", pytest.approx(0.04), 2),
        ("package of cpu0", None, 3),
    ]
    frequencies = result.json("platform")["tables"]["device_frequencies"]
    assert [(row["mhz"], row["residency_pct"]) for row in frequencies] == [
        (800, pytest.approx(75)),
        (200, pytest.approx(25)),
    ]


def test_levels_follow_changes_and_the_time_range(machine: FakeMachine) -> None:
    panel, fan = "sys/class/backlight/panel", "sys/class/thermal/cooling_device0"
    supplies = "sys/class/power_supply"
    machine.add(ZONE, type="soc", temp=-5000)
    machine.add(fan, type="Fan", cur_state=0)
    machine.add(panel, brightness=200, max_brightness=250, bl_power=0)
    machine.add("sys/class/devfreq/bus", trans_stat="Not Supported.", cur_freq=400000000)
    machine.add(f"{supplies}/AC", type="Mains", online=1)
    machine.add(f"{supplies}/BAT0", type="Battery", status="Full", capacity=100)
    machine.add(f"{supplies}/mouse", type="Battery", scope="Device", status="Full")

    def change() -> None:
        machine.write(f"{ZONE}/temp", 65500)
        machine.write(f"{fan}/cur_state", 2)
        machine.write(f"{panel}/bl_power", 4)
        machine.write(f"{supplies}/AC/online", 0)
        machine.add(f"{supplies}/BAT0", status="Discharging", capacity=99)

    result = record_steps(machine, change)
    elapsed_s = result.summary()["elapsed_s"]
    soc, fan_row = table(result, "temperatures")["soc"], table(result, "throttling")["Fan"]
    assert (soc["min_c"], soc["max_c"]) == (-5, 65.5)
    assert soc["mean_c"] == pytest.approx(-5 + 70.5 * fan_row["throttled_pct"] / 100, abs=15)
    assert fan_row["count"] == 1
    light = table(result, "backlight")["panel"]
    assert (light["min_pct"], light["max_pct"]) == (0, 80)
    assert table(result, "device_frequencies")["bus"]["mhz"] == 400
    rows = result.json("platform")["tables"]["power_supplies"]
    states = {(row["supply"], row["state"]): row for row in rows}
    assert set(states) == {
        ("AC", "online"),
        ("AC", "offline"),
        ("BAT0", "Full"),
        ("BAT0", "Discharging"),
    }
    assert states["BAT0", "Discharging"]["last_level_pct"] == 99
    assert sum(row["residency_s"] for row in rows) == pytest.approx(2 * soc["covered_s"], abs=1e-4)
    assert soc["covered_s"] <= elapsed_s + 1e-6
    late = table(result, "temperatures", "--time", f"{elapsed_s - 0.1}:{elapsed_s + 1}")["soc"]
    assert (late["min_c"], late["covered_s"]) == (65.5, pytest.approx(0.1, abs=1e-4))
    assert "65.5" in result.text("platform")


@pytest.mark.parametrize("garbage", ["-273000", "99999999999999999999", "4x", "\x7f"])
def test_garbage_leaves_a_gap_and_one_note(machine: FakeMachine, garbage: str) -> None:
    machine.add(ZONE, type="soc", temp=40000)
    result = record_steps(
        machine,
        lambda: machine.write(f"{ZONE}/temp", garbage),
        lambda: machine.write(f"{ZONE}/temp", 40000),
        step_s=0.25,
    )
    soc = table(result, "temperatures")["soc"]
    assert (soc["min_c"], soc["mean_c"], soc["max_c"]) == (40, 40, 40)
    assert soc["covered_s"] < result.summary()["elapsed_s"] - 0.1
    (note,) = notes(result, "sensor-garbage")
    assert "soc" in note


@pytest.mark.parametrize("jump_ms", [-8000, 3_600_000])
def test_a_counter_that_jumps_adds_nothing(machine: FakeMachine, jump_ms: int) -> None:
    add_device(machine, WIFI, "active")
    counter = f"{WIFI}/power/runtime_active_time"
    result = record_steps(
        machine,
        lambda: machine.write(counter, 9000 + jump_ms),
        lambda: machine.write(counter, 9100 + jump_ms),
    )
    assert table(result, "devices")["pci/0000:01:00.0"]["active_s"] == pytest.approx(0.1)
    assert len(notes(result, "sensor-garbage")) == 1


def test_a_sensor_that_leaves_and_returns_keeps_its_row(machine: FakeMachine) -> None:
    machine.add(ZONE, type="soc", temp=40000)

    def unplug() -> None:
        machine.remove(f"{ZONE}/temp")
        shutil.rmtree(machine.root / ZONE)

    def plug() -> None:
        machine.add("draft", type="soc", temp=50000)
        (machine.root / "draft").rename(machine.root / ZONE)

    result = record_steps(machine, unplug, plug, step_s=0.7)
    (soc,) = result.json("platform")["tables"]["temperatures"]
    assert (soc["min_c"], soc["max_c"]) == (40, 50)
    assert soc["covered_s"] < result.summary()["elapsed_s"] - 0.3
    assert len(notes(result, "sensor-vanished")) == len(notes(result, "sensor-appeared")) == 1


def test_reading_wakes_no_device_or_core(machine: FakeMachine) -> None:
    machine.add("sys/class/hwmon/hwmon0", name="amdgpu", temp1_input=50000)
    machine.write("sys/class/hwmon/hwmon0/device/power/runtime_status", "suspended")
    machine.add("sys/class/hwmon/hwmon1", name="coretemp", temp1_input=60000, temp2_input=61000)
    machine.add("sys/class/hwmon/hwmon1", temp1_label="Package id 0", temp2_label="Core 0")
    result = glance(machine, "-k", "sleep-data=on")
    assert list(table(result, "temperatures")) == ["coretemp Package id 0"]
    assert "amdgpu temp1" in notes(result, "sensor-asleep")[0]
    assert "coretemp Core 0" in notes(result, "sensor-skipped")[0]
    assert next(iter(table(glance(machine), "temperatures"))) == "coretemp Core 0"


def test_a_plain_user_is_told_what_root_would_add(plain_user: PlainUser) -> None:
    machine = FakeMachine(plain_user.folder / "machine")
    for number in range(7):
        zone = f"sys/class/thermal/thermal_zone{number}"
        machine.add(zone, type=f"zone{number}", temp=30000)
        (machine.root / zone / "temp").chmod(0 if number else 0o444)
    machine.add("sys/class/wakeup/wakeup0", name="hidden", active_count=1)
    (machine.root / "sys/class/wakeup").chmod(0)
    result = Result(plain_user.folder / "result.wlp")
    command = plain_user.record_command(result, *KNOBS, "--", "sleep", 0.2)
    output_of(*command, cwd=plain_user.folder, env=os.environ | machine.env)
    assert list(table(result, "temperatures")) == ["zone0"]
    (note,) = notes(result, "sensor-denied")
    assert "zone1" in note
    assert "3 more" in note
    assert "root" in note


def test_a_suspend_counts_as_elapsed_but_not_as_covered(machine: FakeMachine) -> None:
    folder = machine.root.parent
    (folder / "suspend.c").write_text(SUSPEND)
    library = build(folder, folder / "suspend.c", "-shared", "-fPIC")
    machine.add(ZONE, type="soc", temp=40000)
    env = os.environ | machine.env | {"LD_PRELOAD": str(library)}
    env["ASAN_OPTIONS"] = env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    command = ["sh", "-c", "sleep 0.5; touch resumed; sleep 0.3"]
    result = record(folder, *command, flags=KNOBS, env=env, cwd=folder)
    (suspend,) = result.json("platform")["tables"]["suspends"]
    assert suspend["suspended_s"] == pytest.approx(100, abs=0.5)
    inside = ["--time", f"{suspend['start_s'] + 10}:{suspend['start_s'] + 30}"]
    tables = result.json("platform", *inside)["tables"]
    assert tables["suspends"][0]["suspended_s"] == pytest.approx(20)
    assert tables["temperatures"] == []


def real_tree(folder: Path, name: str) -> FakeMachine:
    """A published tree, with the list of CPUs of the machine that runs the test."""
    if not TREES.is_dir():
        pytest.skip(f"{TREES} is absent")
    with tarfile.open(TREES / f"{name}.tar.gz") as archive:
        archive.extractall(folder / "machine")
    (folder / "machine/sys/devices/system/cpu/online").unlink(missing_ok=True)
    return FakeMachine(folder / "machine")


def test_a_tree_of_hwmon_chips(tmp_path: Path) -> None:
    result = glance(real_tree(tmp_path, "node-exporter-hwmon-rapl"))
    rows = result.json("platform")["tables"]["temperatures"]
    assert len(rows) == 16
    assert (rows[0]["sensor"], rows[0]["max_c"]) == ("mt7996_phy0_2 temp1", 57)
    assert (rows[-1]["sensor"], rows[-1]["max_c"]) == ("cpu-thermal", 12.376)
    supplies = table(result, "power_supplies")
    assert supplies["AC"]["state"] == "offline"
    assert (supplies["BAT0"]["state"], supplies["BAT0"]["last_level_pct"]) == ("Discharging", 81)


def test_shared_throttle_counts_appear_once(tmp_path: Path) -> None:
    limiters = table(glance(real_tree(tmp_path, "intel-hybrid-16cpu")), "throttling")
    assert [name for name in limiters if "package" in name] == ["package of cpu0"]
    assert "core of cpu0" in limiters
    assert "core of cpu1" not in limiters
    assert all(row["count"] == 0 for row in limiters.values())
