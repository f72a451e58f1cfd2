"""--power-model, on a small trace whose joules can be worked out by hand."""

from pathlib import Path

import pytest
from pytest import approx

from tests.e2e.support import ROOT, WATTLINE, Result, assert_refused, output_of, record, wattline
from tests.e2e.test_meters import Energy

AWAKE = 2**32 - 1

# In 10 s, CPU 0 is busy for 1 s at 1 GHz and 2 s at 2 GHz; CPU 1 for 2 s at 1.5 GHz. One or the
# other is busy for 4 s. CPU 0 sleeps in state 0, and CPU 1 in state 1.
EVENTS = [
    (0, 0, "cpu_frequency", 1_000_000),
    (0, 1, "cpu_frequency", 1_500_000),
    (0, 0, "cpu_idle", 0),
    (0, 1, "cpu_idle", 1),
    (1, 0, "cpu_idle", AWAKE),
    (2, 0, "cpu_frequency", 2_000_000),
    (3, 1, "cpu_idle", AWAKE),
    (4, 0, "cpu_idle", 0),
    (5, 1, "cpu_idle", 1),
    (10, 0, "cpu_idle", AWAKE),
]

KEYS = """\
# A board.
[machine]
base-w = 0.5
awake-w = 0.25

[cpus 0-1]
busy-w.2GHz = 3
busy-w.1000MHz = 1
cluster-w = 0.125
idle-w = 0.1
idle-w.state1 = 0.01
"""
KEYS_IDLE_J = 10 * 0.5 + 7 * 0.1 + 8 * 0.01
KEYS_J = KEYS_IDLE_J + 4 * (0.25 + 0.125) + (1 + 2 * 3) + 2 * 2


def item(name: str, value: float) -> str:
    return f'<item name="{name}">{value}</item>'


def array(name: str, *values: float) -> str:
    return f'<array name="{name}">{"".join(f"<value>{v}</value>" for v in values)}</array>'


def profile(*items: str) -> str:
    lines = ['<?xml version="1.0" encoding="utf-8"?>', "<device>", "<!-- mA -->", *items]
    return "\n".join([*lines, item("screen.on", 90), "</device>", ""])


def clusters(speeds: str, currents: str) -> list[str]:
    return [
        array("cpu.clusters.cores", 1, 1),
        array(f"cpu.{speeds}.cluster0", 1_000_000, 2_000_000),
        array(f"cpu.{currents}.cluster0", 100, 300),
        array(f"cpu.{speeds}.cluster1", 1_500_000, 1_600_000),
        array(f"cpu.{currents}.cluster1", 50, 60),
    ]


NEW_NAMES = [
    item("cpu.suspend", 2),
    item("cpu.idle", 3),
    item("cpu.active", 10),
    item("cpu.cluster_power.cluster1", 7),
    *clusters("core_speeds", "core_power"),
]
NEW_MAS = 10 * 5 + 4 * 10 + 2 * 7 + (100 + 2 * 300) + 2 * 50


def imported(events: list[tuple[int, int, str, int]]) -> Result:
    Path("trace").write_text(
        "".join(
            f"<idle>-0 [00{cpu}] d..2 {100 + time}.000000: {name}: state={state} cpu_id={cpu}\n"
            for time, cpu, name, state in events
        )
    )
    output_of(WATTLINE, "import", "trace", "-o", "trace.wlp")
    return Result(Path("trace.wlp"))


@pytest.fixture
def trace() -> Result:
    return imported(EVENTS)


def estimate(result: Result, model: str | bytes, *arguments: str) -> Energy:
    Path("model").write_bytes(model.encode() if isinstance(model, str) else model)
    return Energy(result, "--power-model", "model", *arguments)


def test_a_key_file(trace: Result) -> None:
    energy = estimate(trace, KEYS)
    assert energy.joules == {"model": approx(KEYS_J)}
    assert energy.total_j == approx(KEYS_J)
    assert {row["basis"] for row in [*energy.meters.values(), *energy.rows]} == {"estimated"}
    parts = {row["process"]: row["energy_j"] for row in energy.rows}
    assert parts == approx({"[idle]": KEYS_IDLE_J, "[unattributed]": KEYS_J - KEYS_IDLE_J})
    assert not [code for code in energy.codes if code.startswith("model-")]
    assert trace.summary("--power-model", "model")["energy_j"] == approx(KEYS_J)
    assert trace.summary()["energy_j"] is None
    assert estimate(trace, KEYS, "--time", "1:2").total_j == approx(0.875 + 1 + 0.01)


@pytest.mark.parametrize(
    "model",
    [
        b"\xef\xbb\xbf" + KEYS.replace("\n", "\r\n").encode(),
        KEYS.upper().replace("-W", "_W"),
        KEYS.replace("= 3", "= 3  # turbo"),
        KEYS.replace(" = ", "\u00a0=\u00a0"),
        KEYS.replace("= 3", '= "3"'),
    ],
    ids=["bom-crlf", "upper-case", "comment", "no-break-space", "quotes"],
)
def test_a_key_file_as_people_save_it(trace: Result, model: str | bytes) -> None:
    assert estimate(trace, model).total_j == approx(KEYS_J)


@pytest.mark.parametrize(
    ("model", "joules"),
    [
        (profile(*NEW_NAMES), NEW_MAS * 3.85e-3),
        ("\ufeff" + profile(*NEW_NAMES).replace("\n", "\r\n"), NEW_MAS * 3.85e-3),
        (profile(*NEW_NAMES, item("battery.voltage", 7.6)), NEW_MAS * 7.6e-3),
        (profile(item("cpu.awake", 5), *clusters("speeds", "active")), 850 * 3.85e-3),
        (profile(array("cpu.speeds", 1e6, 2e6), array("cpu.active", 100, 300)), 1100 * 3.85e-3),
    ],
    ids=["new", "bom-crlf", "voltage", "old", "oldest"],
)
def test_an_android_profile(trace: Result, model: str, joules: float) -> None:
    energy = estimate(trace, model)
    assert energy.total_j == approx(joules)
    assert ("3.85 V, which is assumed" in energy.notes["energy-estimated"]) == ("volt" not in model)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("", "describes no CPU"),
        ("busy-w = 1", "[cpus]"),
        (KEYS.replace("= 3", "= 10\u00b2"), "write a number"),
        (KEYS.replace("base-w", "bsae-w"), "did you mean 'base-w'"),
        (KEYS.replace("[machine]", "[machin]"), "did you mean 'machine'"),
        (KEYS.replace("busy-w.2GHz", "bussy-w.2GHz"), "did you mean 'busy-w'"),
        (KEYS.replace("0.5", "0,5"), "decimal point"),
        (KEYS.replace("0.5", "500 mW"), "no unit"),
        (KEYS.replace("0.5", "-1"), "not negative"),
        (KEYS.replace("0.5", "nan"), "base-w"),
        (KEYS.replace("2GHz", "2000"), "with its unit"),
        (KEYS.replace("2GHz", "1GHz"), "twice"),
        (KEYS + "idle-w = 1", "twice"),
        (KEYS + "busy-w = 1", "keep one form"),
        (KEYS + "[cpus 1]\nbusy-w = 1", "listed twice"),
        (KEYS + "[cpus big]\nbusy-w = 1", "list of CPUs"),
        (KEYS + "[cpus 2]\nidle-w = 1", "busy-w is missing"),
        (profile(array("cpu.speeds", 400_000), array("cpu.active", 0.1)), "dummy"),
        (profile(*NEW_NAMES, item("cpu.idel", 1)), "did you mean 'cpu.idle'"),
        (profile(*NEW_NAMES, item("battery.voltage", 3850)), "in volts"),
        (profile(*NEW_NAMES[:-1]), "2 speeds and 0 currents"),
        (profile(), "cpu.clusters.cores"),
        (profile(*NEW_NAMES)[:200], "line"),
    ],
    ids=lambda value: value[:20].partition("\n")[0],
)
def test_a_bad_model_is_refused(trace: Result, model: str, words: str) -> None:
    Path("my-model").write_text(model)
    finished = wattline("report", "energy", trace.path, "--power-model", "my-model")
    assert_refused(finished, 1, "my-model", words)


@pytest.mark.parametrize(
    ("events", "model", "code", "words"),
    [
        (EVENTS[:1] + EVENTS[2:], KEYS, "model-unknown-frequency", "off by 2 J"),
        (EVENTS[:3] + EVENTS[4:], KEYS, "model-unknown-state", "3 s"),
        (EVENTS, KEYS.replace("idle-w = 0.1", ""), "model-unknown-idle", "7 s"),
        (EVENTS, KEYS.replace("0-1", "0"), "model-lacks-cpus", "1 of the CPUs"),
        (EVENTS, KEYS.replace("2GHz", "1.8GHz"), "model-off-table", "2 s"),
    ],
    ids=["frequency", "state", "idle", "cpus", "range"],
)
def test_nothing_is_guessed_in_silence(
    events: list[tuple[int, int, str, int]], model: str, code: str, words: str
) -> None:
    result = imported(events)
    assert words in estimate(result, model).notes[code]
    assert words in result.notes("summary", "--power-model", "model")[code]


def test_a_model_needs_sleep_states(tmp_path: Path) -> None:
    energy = estimate(record(tmp_path, "true"), KEYS)
    assert (energy.meters, energy.rows) == ({}, [])
    assert "-a energy" in energy.notes["model-no-states"]


@pytest.mark.parametrize("name", ["juno-idle-freq.dat", "android-idle-freq.txt"])
def test_a_real_trace_agrees_with_its_residencies(name: str) -> None:
    source = ROOT.parent / "shared/data/ftrace" / name
    if not source.exists():
        pytest.skip("../shared/data/ftrace is absent")
    output_of(WATTLINE, "import", source, "-o", "trace.wlp")
    result = Result(Path("trace.wlp"))
    watts = {"active": 2, "unknown": 0}
    joules = sum(row["residency_s"] * watts.get(row["state"], 0.5) for row in result.rows("idle"))
    assert estimate(result, "[cpus]\nbusy-w = 2\nidle-w = 0.5").total_j == approx(joules, rel=1e-4)
