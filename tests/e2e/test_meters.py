"""Energy meters, on a made-up /sys whose readings are known."""

import contextlib
import json
import os
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from pytest import approx

from tests.e2e.fake_machine import FakeMachine
from tests.e2e.support import (
    ROOT,
    WATTLINE,
    PlainUser,
    Result,
    Row,
    background,
    needs_root,
    output_of,
    record,
)

J = 1_000_000
RANGE_UJ = 262_143_328_850
POWERCAP = "sys/class/powercap"
SUPPLIES = "sys/class/power_supply"
HWMON = "sys/class/hwmon"
METERS_ONLY = ["-k", "cpu-sampling=off", "-k", "meters=on", "-k", "poll-interval=20"]


@pytest.fixture
def machine(tmp_path: Path) -> FakeMachine:
    return FakeMachine(tmp_path / "root")


def add_zone(machine: FakeMachine, zone: str, name: str, uj: int = 0, most: int = RANGE_UJ) -> str:
    machine.add(f"{POWERCAP}/intel-rapl{zone}", name=name, energy_uj=uj, max_energy_range_uj=most)
    return f"{POWERCAP}/intel-rapl{zone}/energy_uj"


def add_battery(machine: FakeMachine, name: str = "BAT0", **files: object) -> str:
    machine.add(f"{SUPPLIES}/{name}", **{"type": "Battery", "status": "Discharging"} | files)
    return f"{SUPPLIES}/{name}"


class Energy:
    """The energy view of a result."""

    def __init__(self, result: Result, *arguments: Any) -> None:
        report = result.json("energy", *arguments)
        self.meters = {row["meter"]: row for row in report["tables"]["meters"]}
        self.rows: list[Row] = report["tables"]["energy"]
        self.codes = [note["code"] for note in report["notes"]]
        self.notes = {note["code"]: note["text"] for note in report["notes"]}
        self.joules = {name: row["energy_j"] for name, row in self.meters.items()}
        self.in_total = [name for name, row in self.meters.items() if row["in_total"]]
        self.total_j = sum(row["energy_j"] or 0 for row in self.rows)


def wait_for_ticks(result: Result) -> None:
    """Waits for a tick that began after this call."""
    for _ in range(2):
        result.wait_for("elapsed_s", result.summary()["elapsed_s"] + 0.001)


def play(machine: FakeMachine, result: Result, *steps: dict[str, Any], flags: Any = ()) -> Energy:
    """Records while each step's files change, with a tick between steps. None removes a file."""
    command = [WATTLINE, "record", "-o", result.path, *METERS_ONLY, *flags, "--", "cat"]
    with background(*command, env=os.environ | machine.env) as recorder:
        result.wait_for("elapsed_s", 0.05)
        for step in steps:
            for path, value in step.items():
                if value is None:
                    machine.remove(path)
                else:
                    machine.write(path, value)
            wait_for_ticks(result)
        _, errors = recorder.communicate()
        assert recorder.returncode == 0, errors
    return Energy(result)


@contextlib.contextmanager
def rising(machine: FakeMachine, watts: dict[str, float]) -> Iterator[None]:
    def update(seconds: float) -> None:
        for path, rate in watts.items():
            machine.write(path, int(seconds * rate * J))

    with machine.running(update):
        yield


def doctor(machine: FakeMachine, *prefix: Any, program: Path = WATTLINE) -> Row:
    text = output_of(*prefix, program, "doctor", "--format", "json", env=os.environ | machine.env)
    rows = json.loads(text)["tables"]["capabilities"]
    return next(row for row in rows if row["capability"] == "energy-meters")


def test_a_wrap_is_counted(machine: FakeMachine, result: Result) -> None:
    counter = add_zone(machine, ":0", "package-0", 262_142_328_850)
    assert play(machine, result, {counter: 2_000_000}).joules == {"package-0": approx(3)}


def test_five_wraps_of_a_small_range_are_counted(machine: FakeMachine, result: Result) -> None:
    counter = add_zone(machine, ":0", "package-0", most=10 * J)
    steps = [{counter: 2 * step % 10 * J} for step in range(1, 27)]
    # The small range shortens the interval by itself.
    energy = play(machine, result, *steps, flags=["-k", "poll-interval=60000"])
    assert energy.joules == {"package-0": approx(52)}


def test_nested_and_mmio_zones_count_once(machine: FakeMachine, result: Result) -> None:
    step = {
        add_zone(machine, ":1", "psys"): 100 * J,
        add_zone(machine, ":0", "package-0"): 40 * J,
        add_zone(machine, ":0:0", "core"): 10 * J,
        add_zone(machine, ":0:1", "uncore"): 2 * J,
        add_zone(machine, "-mmio:0", "package-0"): 40 * J,
    }
    energy = play(machine, result, step)
    expected = {"psys": 100, "package-0": 40, "package-0/core": 10, "package-0/uncore": 2}
    assert energy.joules == approx(expected)
    assert energy.in_total == ["psys"]
    assert "psys" in energy.notes["energy-meter"]
    assert energy.total_j == approx(100)
    assert result.summary()["energy_j"] == approx(100)


def test_packages_and_memory_add_up(machine: FakeMachine, result: Result) -> None:
    """This psys shows less than the packages in it, so it is miswired."""
    watts = {
        add_zone(machine, ":0", "package-0"): 20.0,
        add_zone(machine, ":0:0", "dram"): 3.0,
        add_zone(machine, ":0:1", "core"): 9.0,
        add_zone(machine, ":1", "package-1"): 30.0,
        add_zone(machine, ":2", "psys"): 1.0,
    }
    with rising(machine, watts):
        energy = play(machine, result, {}, {})
    assert energy.in_total == ["package-0", "package-0/dram", "package-1"]
    assert energy.total_j == approx(sum(energy.joules[name] for name in energy.in_total), rel=0.2)


@pytest.mark.parametrize("is_mirrored", [True, False])
def test_dies(machine: FakeMachine, result: Result, is_mirrored: bool) -> None:
    first, second = (add_zone(machine, f":{die}", f"package-0-die-{die}") for die in range(2))
    if is_mirrored:
        (machine.root / second).unlink()
        (machine.root / second).hardlink_to(machine.root / first)
    energy = play(machine, result, {first: 68 * J} | ({} if is_mirrored else {second: 67 * J}))
    assert sum(energy.joules[name] for name in energy.in_total) == (68 if is_mirrored else 135)
    assert ("meter-mirrored" in energy.notes) == is_mirrored


def test_amds_core_zone_is_one_core(machine: FakeMachine, result: Result) -> None:
    machine.write("sys/devices/system/cpu/modalias", "cpu:type:x86,ven0002fam0019mod0021")
    step = {add_zone(machine, ":0", "package-0"): 9 * J, add_zone(machine, ":0:0", "core"): J}
    assert play(machine, result, step).meters["package-0/core"]["role"] == "one-core"


@needs_root
def test_the_pmu_comes_before_powercap(machine: FakeMachine, result: Result) -> None:
    """The software PMU's CPU clock, scaled, stands in for a package that draws 4 W."""
    pmu = "sys/bus/event_source/devices/power"
    machine.add(pmu, type=1, cpumask=0)
    machine.add(f"{pmu}/events", **{"energy-pkg": "event=0x00", "energy-pkg.scale": "4e-9"})
    energy = play(machine, result, {add_zone(machine, ":0", "package-0"): 900 * J}, {}, {})
    assert energy.meters["package-0"]["avg_w"] == approx(4, rel=0.2)
    assert len(energy.meters) == 1


@pytest.mark.parametrize(
    ("reading", "code"),
    [
        (None, "meter-gone"),
        ("n/a", "meter-garbage"),
        (-5, "meter-garbage"),
        (RANGE_UJ + 1, "meter-garbage"),
        (RANGE_UJ - 1, "meter-garbage"),
        (0, "meter-reset"),
    ],
)
def test_a_bad_reading_leaves_a_gap(
    machine: FakeMachine, result: Result, reading: Any, code: str
) -> None:
    start = 100_000 * J
    counter = add_zone(machine, ":0", "package-0", start)
    later = [] if reading is None else [start + 50 * J, start + 52 * J]
    steps = [{counter: value} for value in [start + 3 * J, reading, *later]]
    energy = play(machine, result, *steps)
    assert energy.total_j == approx(5 if later else 3)
    assert [found for found in energy.codes if found.startswith("meter-")] == [code]
    assert "energy-gap" in energy.notes
    assert "energy-gap" in result.notes("summary")


def test_a_counter_that_never_moves_is_absent(machine: FakeMachine, result: Result) -> None:
    add_zone(machine, ":0", "package-0", 5 * J)
    energy = play(machine, result)
    assert energy.meters == {}
    assert {"meter-absent", "no-meter"} <= set(energy.notes)
    assert "never advances" in doctor(machine)["reason"]


@pytest.mark.parametrize(
    "files",
    [
        {"voltage_now": 12 * J, "current_now": -J},
        {"voltage_now": 12 * J, "current_now": J},
        {"voltage_now": 11 * J, "current_now": J, "power_now": 12 * J},
        {"voltage_now": 12 * J, "current_now": J, "power_now": 0},
    ],
)
def test_a_discharging_battery(machine: FakeMachine, result: Result, files: Any) -> None:
    add_battery(machine, **files)
    add_battery(machine, "mouse", scope="Device", power_now=J)
    machine.add(f"{HWMON}/hwmon0", name="BAT0", power1_input=12 * J)
    energy = play(machine, result)
    assert energy.meters["BAT0"]["avg_w"] == approx(12, rel=1e-3)
    assert list(energy.meters) == energy.in_total == ["BAT0"]


@pytest.mark.parametrize("status", ["Charging", "Full", "Discharging"])
def test_a_battery_on_external_power_is_no_meter(
    machine: FakeMachine, result: Result, status: str
) -> None:
    add_battery(machine, status=status, voltage_now=12 * J, current_now=J)
    machine.add(f"{SUPPLIES}/AC", type="Mains", online=int(status != "Charging"))
    energy = play(machine, result)
    assert energy.meters == {}
    assert "battery-charging" in energy.notes
    assert result.summary()["energy_j"] is None


def test_batteries_add_up(machine: FakeMachine, result: Result) -> None:
    add_battery(machine, "BAT0", power_now=7 * J)
    second = add_battery(machine, "BAT1", status="Not charging", power_now=5 * J)
    energy = play(machine, result, {f"{second}/status": "Discharging"})
    assert energy.in_total == ["BAT0", "BAT1"]
    assert 0 < energy.meters["BAT1"]["avg_w"] < 5
    assert energy.total_j == approx(sum(energy.joules.values()))


@pytest.mark.parametrize(("file", "joules"), [("energy_now", 3.6), ("charge_now", 36)])
def test_a_gauge_counts_from_its_first_step(
    machine: FakeMachine, result: Result, file: str, joules: float
) -> None:
    gauge = f"{add_battery(machine, voltage_now=10 * J, **{file: 50_000})}/{file}"
    energy = play(machine, result, {}, {gauge: 45_000}, {gauge: 44_000})
    assert energy.joules == {"BAT0": approx(joules)}


def test_sensors_may_overlap_so_one_is_the_total(machine: FakeMachine, result: Result) -> None:
    machine.add(f"{HWMON}/hwmon0", name="ina226", power1_input=5 * J, power1_label="board")
    machine.add(f"{HWMON}/hwmon1/device", name="power_meter", power1_average=2 * J)
    machine.add(f"{HWMON}/hwmon2", name="xe", energy1_input=J, power1_input=99 * J)
    machine.add(f"{HWMON}/hwmon3", name="amdgpu", power1_average=30 * J)
    machine.write(f"{HWMON}/hwmon3/device/power/runtime_status", "suspended")
    energy = play(machine, result, {f"{HWMON}/hwmon2/energy1_input": 901 * J})
    assert list(energy.meters) == ["ina226/board", "power_meter/power1", "xe/energy1"]
    assert energy.in_total == ["ina226/board"]
    assert energy.meters["ina226/board"]["avg_w"] == approx(5, rel=1e-3)
    assert energy.joules["xe/energy1"] == approx(900)
    assert "amdgpu" in energy.notes["meter-asleep"]


def test_android_rails(machine: FakeMachine, result: Result) -> None:
    def rails(cpu_j: int, gpu_j: int) -> str:
        return f"t=9\nCH0(T=9)[S2M_VDD_CPUCL2], {cpu_j * J}\nCH1(T=9)[S2S_VDD_G3D], {gpu_j * J}"

    file = "sys/bus/iio/devices/iio:device1/energy_value"
    machine.write(file, rails(30, 7))
    energy = play(machine, result, {file: rails(34, 8)})
    assert energy.joules == {"S2M_VDD_CPUCL2": 4, "S2S_VDD_G3D": 1}
    assert energy.total_j == approx(5)


@pytest.mark.parametrize("has_folder", [True, False])
def test_no_meter_gives_no_joules(machine: FakeMachine, tmp_path: Path, has_folder: bool) -> None:
    if has_folder:
        (machine.root / POWERCAP).mkdir(parents=True)
    result = record(tmp_path, "sleep", 0.2, flags=["-a", "energy"], env=os.environ | machine.env)
    summary, energy = result.summary(), Energy(result)
    assert summary["energy_j"] is None
    assert summary["elapsed_s"] >= 0.2
    assert os.geteuid() != 0 or summary["wakeups_per_s_per_core"] is not None
    assert (energy.meters, energy.rows) == ({}, [])
    assert "--power-model" in energy.notes["no-meter"]
    assert "there is no RAPL" in doctor(machine)["reason"]


@needs_root
def test_a_counter_that_only_root_can_read(plain_user: PlainUser) -> None:
    machine = FakeMachine(plain_user.folder / "root")
    for zone in [":0", ":1"]:
        (machine.root / add_zone(machine, zone, f"package-{zone[1]}")).chmod(0o400)
    result = Result(plain_user.folder / "out.wlp")
    command = plain_user.record_command(result, *METERS_ONLY, "--", "true")
    output_of(*command, env=os.environ | machine.env)
    energy = Energy(result)
    assert energy.meters == {}
    assert energy.codes.count("meter-unreadable") == 1
    for words in ["intel-rapl:0/energy_uj", "Permission denied", "run as root"]:
        assert words in energy.notes["meter-unreadable"]
    finding = doctor(machine, *plain_user.prefix, program=plain_user.wattline)
    assert "Permission denied" in finding["reason"]


def test_rows_add_up_to_the_meter(machine: FakeMachine, tmp_path: Path, spin: Path) -> None:
    add_battery(machine, power_now=10 * J)
    flags = ["-a", "energy", "-k", "poll-interval=100"]
    result = record(tmp_path, spin, 0.5, flags=flags, env=os.environ | machine.env)
    for arguments in [[], ["--by", "file,line"], ["--by", "pid"], ["--time", "0.13:0.37"]]:
        energy = Energy(result, *arguments)
        assert energy.total_j == approx(energy.joules["BAT0"], abs=1e-5)
    assert energy.total_j == approx(2.4, rel=1e-3)

    # At a steady power, a second on one core costs that core's share.
    (own,) = Energy(result, "--by", "process", "--filter", "process=spin").rows
    assert own["part"] == "target"
    assert own["energy_j"] == approx(own["cpu_s"] * 10 / result.summary()["cpus"], rel=0.2)

    Path("model").write_text("[cpus]\nbusy-w = 500\n")
    energy = Energy(result, "--power-model", "model")
    assert energy.in_total == ["BAT0"]
    assert os.geteuid() != 0 or energy.meters["model"]["basis"] == "estimated"


@needs_root
@pytest.mark.parametrize(("flags", "power"), [("0x1", 2 * J), ("0x1", 2000), ("0x0", 2000)])
def test_the_kernels_model(machine: FakeMachine, tmp_path: Path, flags: str, power: int) -> None:
    domain = "sys/kernel/debug/energy_model/cpu0"
    machine.add(domain, cpus="0-8191", flags=flags)
    machine.add(f"{domain}/ps:900000", frequency=900_000, power=power)
    result = record(tmp_path, "sleep", 0.1, flags=["-a", "energy"], env=os.environ | machine.env)
    energy = Energy(result)
    if flags == "0x0":  # an abstract scale
        assert energy.meters == {}
        return
    busy_s = sum(row["residency_s"] for row in result.rows("idle") if row["state"] == "active")
    assert energy.meters["kernel energy model"]["basis"] == "estimated"
    assert energy.total_j == approx(2 * busy_s, rel=1e-3, abs=1e-5)


@pytest.mark.parametrize(
    ("tree", "watts"),
    [("procfs-rapl-battery-thermal", 4.83), ("node-exporter-hwmon-rapl", 5.002)],
)
def test_other_projects_trees(tmp_path: Path, result: Result, tree: str, watts: float) -> None:
    archive = ROOT.parent / f"shared/data/sysfs/{tree}.tar.gz"
    if not archive.exists():
        pytest.skip("../shared/data/sysfs is absent")
    with tarfile.open(archive) as tar:
        wanted = [member for member in tar if "system/cpu" not in member.name]
        tar.extractall(tmp_path / "root", wanted)
    energy = play(FakeMachine(tmp_path / "root"), result)
    assert energy.in_total == ["BAT0"]
    assert energy.meters["BAT0"]["avg_w"] == approx(watts, rel=1e-3)
