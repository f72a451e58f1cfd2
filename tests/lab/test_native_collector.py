"""The static collector for this machine's own architecture. These tests need no guest."""

from pathlib import Path

from tests.e2e.support import WATTLINE, Result, assert_refused, build, line_of, output_of, run

COLLECTOR = WATTLINE.with_name("wattline-collect")


def test_it_needs_no_library() -> None:
    headers = output_of("readelf", "--program-headers", COLLECTOR)
    assert "INTERP" not in headers
    assert "DYNAMIC" not in headers


def test_it_records_with_no_environment_and_the_host_adds_lines(tmp_path: Path) -> None:
    result = Result(tmp_path / "out.wlp")
    program = build(tmp_path, "inlined.c")
    finished = run(COLLECTOR, "record", "-o", result.path, "--", program, env={})
    assert finished.returncode == 0, finished.stderr
    assert "host" in finished.stderr
    assert result.hottest_stack()[-2:] == ("host", "mix")
    assert result.rows("hotspots", "--by", "line")[0]["line"] == line_of("inlined.c", "hot line")


def test_symbol_names_outlive_the_program(tmp_path: Path) -> None:
    result = Result(tmp_path / "out.wlp")
    program = build(tmp_path, "spin.c")
    output_of(COLLECTOR, "record", "-o", result.path, "--", program, 0.2)
    output_of("strip", program)
    assert result.hottest_stack()[-2:] == ("outer", "burn")
    program.unlink()
    assert result.hottest_stack()[-2:] == ("outer", "burn")


def test_it_lists_analyses_without_a_home() -> None:
    finished = run(COLLECTOR, "list", "analyses", env={})
    assert "energy" in finished.stdout
    assert finished.stderr == ""


def test_it_has_no_reports() -> None:
    assert_refused(run(COLLECTOR, "report"), 2, "report")
