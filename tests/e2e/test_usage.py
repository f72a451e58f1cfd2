"""Help, lists, and mistakes on the command line."""

import json

import pytest

from tests.e2e.support import VIEWS, WATTLINE, Result, assert_refused, output_of, wattline


@pytest.mark.parametrize("command", ["record", "report", "doctor", "list"])
def test_each_command_has_help(command: str) -> None:
    assert command in output_of(WATTLINE, "--help")
    assert f"wattline {command}" in output_of(WATTLINE, command, "--help")


@pytest.mark.parametrize(
    ("topic", "names"),
    [
        ("analyses", ["hotspots"]),
        ("knobs", ["sampler"]),
        ("events", ["cpu-clock"]),
        ("views", VIEWS),
    ],
)
def test_list(topic: str, names: list[str]) -> None:
    (rows,) = json.loads(output_of(WATTLINE, "list", topic, "--format", "json"))["tables"].values()
    assert {next(iter(row.values())) for row in rows} >= set(names)


@pytest.mark.parametrize(
    ("line", "status", "meant"),
    [
        ("recrod", 2, "record"),
        ("list knbos", 2, "knobs"),
        ("record -a hotspot -- true", 125, "hotspots"),
        ("record -k samplr=auto -- true", 125, "sampler"),
        ("record -k sampler=cpu-clok -- true", 125, "cpu-clock"),
        ("record --duraton 1 -- true", 125, "--duration"),
        ("report hotspts FILE", 2, "hotspots"),
        ("report hotspots FILE --by fucntion", 2, "function"),
        ("report hotspots FILE --filter modul=a", 2, "module"),
        ("report hotspots FILE --format jsno", 2, "json"),
        ("report summary FILE --table evnets", 2, "events"),
    ],
)
def test_a_mistyped_name_gets_a_suggestion(
    phases: Result, line: str, status: int, meant: str
) -> None:
    words = [phases.path if word == "FILE" else word for word in line.split()]
    assert_refused(wattline(*words), status, "did you mean", f"{meant}'")


def test_a_mistyped_function_gets_a_suggestion(phases: Result) -> None:
    finished = wattline("report", "source", phases.path, "--function", "frist_phase")
    assert finished.returncode in [1, 2]
    assert "did you mean 'first_phase'" in finished.stderr


@pytest.mark.parametrize(
    "options",
    ["-F 0", "-F fast", "-F nan", "-d -1", "-s soon", "-p 12x", "-k stacks", "--source-map old"],
)
def test_record_refuses_bad_values_before_it_runs_anything(options: str) -> None:
    assert_refused(wattline("record", *options.split(), "--", "echo", "ran"), 125)


@pytest.mark.parametrize(
    "options",
    ["--time 2:1", "--time x", "--limit -1", "--filter burn", "--filter pid=x", "--debuginfod"],
)
def test_report_refuses_bad_values(phases: Result, options: str) -> None:
    assert_refused(wattline("report", "hotspots", phases.path, *options.split()), 2)
