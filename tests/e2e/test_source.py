"""Finding source, storing it, and never showing the wrong text."""

import os
import shutil
from pathlib import Path

import pytest

from tests.e2e.support import PROGRAMS, VIEWS, Result, build, line_of, record

HOT_LINE = line_of("burn.h", "the hot line")
HOT_TEXT = (PROGRAMS / "burn.h").read_text().splitlines()[HOT_LINE - 1]


@pytest.fixture
def project(tmp_path: Path) -> Path:
    """A folder with a copy of spin's source, which a test may change."""
    folder = tmp_path / "project"
    folder.mkdir()
    for name in ["spin.c", "burn.h"]:
        shutil.copy2(PROGRAMS / name, folder)
    return folder


def hottest(result: Result, *arguments: str | Path) -> tuple[int, str | None]:
    row = max(result.rows("source", *arguments), key=lambda row: row["self_s"])
    return row["line"], row["text"]


def shift_lines(header: Path, program: Path) -> None:
    header.write_text("\n" * 3 + header.read_text().replace("1000003", "1000033"))
    later_s = program.stat().st_mtime + 1
    os.utime(header, (later_s, later_s))


def test_a_rebuild_changes_no_view(tmp_path: Path, project: Path) -> None:
    program = build(tmp_path, project / "spin.c")
    result = record(tmp_path, program, 0.2)
    before = [result.rows(view) for view in VIEWS]
    shift_lines(project / "burn.h", program)
    build(tmp_path, project / "spin.c", "-O0", "-Dburn=other")
    assert [result.rows(view) for view in VIEWS] == before
    assert hottest(result) == (HOT_LINE, HOT_TEXT)


def test_source_edited_before_the_recording_is_flagged(tmp_path: Path, project: Path) -> None:
    program = build(tmp_path, project / "spin.c")
    shift_lines(project / "burn.h", program)
    assert "burn.h" in record(tmp_path, program, 0.2).notes("source")["source-newer"]


def test_no_source_stores_none(tmp_path: Path, project: Path) -> None:
    program = build(tmp_path, project / "spin.c")
    result = record(tmp_path, program, 0.2, flags=["--no-source"])
    assert hottest(result) == (HOT_LINE, HOT_TEXT)
    shift_lines(project / "burn.h", program)
    assert hottest(result) == (HOT_LINE, None)
    assert "--source-dir" in result.notes("source")["source-missing"]


@pytest.mark.parametrize("option", ["--source-dir={new}", "--source-map={old}={new}"])
def test_moved_source_is_found(tmp_path: Path, project: Path, option: str) -> None:
    program = build(tmp_path, project / "spin.c")
    option = option.format(old=project, new=project.rename(tmp_path / "moved"))
    without = record(tmp_path, program, 0.2)
    assert hottest(without) == (HOT_LINE, None)
    assert hottest(without, option) == (HOT_LINE, HOT_TEXT)
    assert hottest(record(tmp_path, program, 0.2, flags=[option])) == (HOT_LINE, HOT_TEXT)


def test_relative_paths_ignore_the_working_directory(tmp_path: Path, project: Path) -> None:
    program = build(project, project / "spin.c", f"-fdebug-prefix-map={project}=.")
    (tmp_path / "burn.h").write_text("another project's file\n" * 100)
    assert hottest(record(tmp_path, program, 0.2, cwd=tmp_path)) == (HOT_LINE, HOT_TEXT)


def test_windows_line_ends_and_byte_order_marks_are_dropped(tmp_path: Path, project: Path) -> None:
    header = project / "burn.h"
    header.write_text(header.read_text(), encoding="utf-8-sig", newline="\r\n")
    result = record(tmp_path, build(tmp_path, project / "spin.c"), 0.2)
    lines = (PROGRAMS / "burn.h").read_text().splitlines()
    rows = result.rows("source")
    assert [row["text"] for row in rows] == [lines[row["line"] - 1] for row in rows]
    assert hottest(result) == (HOT_LINE, HOT_TEXT)
