"""What a person sees on a terminal."""

import re
from pathlib import Path

import pytest

from tests.e2e.support import VIEWS, WATTLINE, Result, wait_until
from tests.e2e.terminal import Terminal


def test_the_status_line_comes_and_goes(terminal: Terminal, spin: Path, result: Result) -> None:
    # The shell inside outlives Ctrl-C, and so can print the status.
    shell = ["bash", "-c", 'trap : INT; "$@"; exit $?', "bash"]
    terminal.start(*shell, WATTLINE, "record", "-o", result.path, "--", spin, 600)
    last_row = terminal.wait_for("Ctrl-C ends it").splitlines()[-1]
    assert re.search(r"recording \d+ s, \d+ samples", last_row)
    terminal.press("C-c")
    screen = terminal.wait_for("status=130.")
    assert "Ctrl-C ends it" not in screen
    assert "burn" in screen
    assert terminal.scrolls_every_row()


def test_the_status_line_keeps_clear_of_the_commands_output(terminal: Terminal) -> None:
    # The words are in pieces, so that the typed command cannot be taken for its output.
    script = "stty -echo; seq 100; printf ha''lf; read _; echo who''le; read _"
    terminal.start(WATTLINE, "record", "--", "sh", "-c", script)
    terminal.wait_for("half")
    terminal.wait_for("Ctrl-C ends it")
    terminal.press("Enter")
    above_status_line = terminal.wait_for("whole").split("wattline:")[0]
    assert above_status_line.split()[-3:] == ["99", "100", "halfwhole"]


@pytest.mark.parametrize("view", VIEWS)
def test_views_fit_the_width_and_have_bars(terminal: Terminal, phases: Result, view: str) -> None:
    terminal.start(WATTLINE, "report", view, phases.path)
    screen = terminal.wait_for("status=0.")
    assert max(len(row.rstrip()) for row in screen.splitlines()) <= Terminal.COLUMNS
    assert "█" in screen


@pytest.mark.parametrize(("no_color", "has_colour"), [("", True), ("1", False)])
def test_no_color_is_honoured(
    terminal: Terminal, phases: Result, no_color: str, has_colour: bool
) -> None:
    terminal.start("env", f"NO_COLOR={no_color}", WATTLINE, "report", "hotspots", phases.path)
    terminal.wait_for("status=0.")
    assert ("\033[" in terminal.screen(with_colour=True)) == has_colour


def test_a_killed_recorder_gives_the_last_row_back(terminal):
    terminal.start(WATTLINE, "record", "--", "sh", "-c", "read _; kill -KILL $PPID")
    terminal.wait_for("Ctrl-C ends it")
    terminal.press("Enter")
    terminal.wait_for("status=137.")
    wait_until(terminal.scrolls_every_row, "the terminal to be mended")
