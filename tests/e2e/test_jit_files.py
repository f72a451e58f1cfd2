"""Code that a JIT lists in a perf map or a jitdump."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.e2e.support import (
    WATTLINE,
    about,
    background,
    build,
    needs_root,
    output_of,
    record,
)

NOBODY = 65534


@pytest.fixture(scope="module")
def jit(tmp_path_factory):
    return build(tmp_path_factory.mktemp("jit"), "jit.c")


@pytest.fixture(autouse=True)
def maps(tmp_path) -> Iterator[Path]:
    """Lists the maps that the program wrote."""
    path = tmp_path / "maps"
    path.touch()
    yield path
    for name in path.read_text().split():
        Path(name).unlink(missing_ok=True)


def generated(result):
    """The time under each name in the JIT's module."""
    rows = result.functions("--filter", "module=jit.jit")
    return {name: row["total_s"] for name, row in rows.items() if row["self_s"]}


def jit_notes(result):
    return {code: text for code, text in result.notes().items() if code.startswith("jit-")}


def test_the_later_whole_entry_of_a_map_wins(tmp_path, jit, maps):
    result = record(tmp_path, jit, "map=first", "map=second", "cut=thi", "run=3")
    assert generated(result) == {"second": about(0.3)}
    assert result.hottest_stack()[-2:] == ("run", "second")
    assert result.summary()["complete_stacks_pct"] > 98
    assert "middle of an entry" in jit_notes(result)["jit-file-malformed"]
    assert Path(maps.read_text().strip()).exists()


def test_a_map_is_followed_as_it_grows(tmp_path, jit):
    result = record(tmp_path, jit, "map=old", "run=6", "map=new", "run=6")
    assert generated(result) == pytest.approx({"old": 0.6, "new": 0.6}, abs=0.2)
    assert not jit_notes(result)
    assert any(row["text"] == "ret" for row in result.rows("asm", "--function", "old"))


def test_names_stay_as_written(tmp_path, jit):
    names = ["<lambda>", "a</script>b", 'operator""_x', "Function::call(int, é)"]
    steps = [step for name in names for step in (f"map={name}", "run=1", "next")]
    result = record(tmp_path, jit, *steps)
    assert generated(result).keys() == set(names)
    assert all(name in result.text("hotspots") for name in names[:3])
    output_of(WATTLINE, "export", result.path, "--format", "html", "-o", "page.html")
    assert "a</script>b" not in Path("page.html").read_text()


def test_a_jitdump_gives_names_lines_and_code(tmp_path, jit):
    Path("loop.toy").write_text("enter\ncount down\n")
    result = record(tmp_path, jit, "dump", "load=toy", "run=3")
    assert generated(result) == {"toy": about(0.3)}
    hottest = max(result.rows("source", "--function", "toy"), key=lambda row: row["self_s"] or 0)
    assert (hottest["file"], hottest["line"]) == (str(tmp_path / "loop.toy"), 2)
    assert hottest["text"] == "count down"
    instructions = result.rows("asm", "--function", "toy")
    assert [instructions[0]["line"], instructions[-1]["line"]] == [1, 2]
    assert instructions[-1]["text"] == "ret"
    assert result.summary()["complete_stacks_pct"] > 98
    assert len(list(tmp_path.glob("jit-*.dump"))) == 1


def test_code_has_the_name_of_its_time_and_keeps_it_when_it_moves(tmp_path, jit):
    steps = ["dump", "load=old", "run=2", "load=new", "run=1", "move", "run=3"]
    assert generated(record(tmp_path, jit, *steps)) == {"old": about(0.2), "new": about(0.4)}


@pytest.mark.parametrize("steps", [["map=late"], ["dump", "load=late"]], ids=["map", "jitdump"])
def test_entries_that_are_flushed_only_at_exit_name_earlier_samples(tmp_path, jit, steps):
    result = record(tmp_path, jit, "hold", *steps, "run=3")
    assert generated(result) == {"late": about(0.3)}
    assert not jit_notes(result)


def test_a_forked_child_has_its_parents_names_and_its_own(tmp_path, jit):
    steps = ["map=inherited", "run=0", "fork", "run=2", "next", "map=own", "run=3"]
    assert generated(record(tmp_path, jit, *steps)) == {"inherited": about(0.2), "own": about(0.3)}


@pytest.mark.parametrize(
    "steps", [["text=not a map\n"], ["dump", "junk", "load=lost"]], ids=["map", "jitdump"]
)
def test_a_malformed_file_gives_a_note_and_a_native_profile(tmp_path, jit, steps):
    result = record(tmp_path, jit, *steps, "run=3")
    assert re.match(r"/\S+(\.map|\.dump) ", jit_notes(result)["jit-file-malformed"])
    assert generated(result) == {"[unknown]": about(0.3)}
    assert result.functions()["main"]["total_s"] == about(0.3)


def give_away(path):
    os.chown(path, NOBODY, NOBODY)


def replace_with_link(path):
    path.symlink_to(shutil.move(path, Path.cwd() / "real.map"))


def replace_with_fifo(path):
    path.unlink()
    os.mkfifo(path)


def make_old(path):
    os.utime(path, (0, 0))


def record_for_a_while(result, pid):
    with background(WATTLINE, "record", "-o", result.path, "-p", pid) as recorder:
        result.wait_for("samples", 50)
        recorder.terminate()
        recorder.wait()


def attach_after(change, jit, maps, result):
    with background(jit, "map=secret", "wait", "run=900") as process:
        process.stdout.readline()
        change(Path(maps.read_text().strip()))
        print(file=process.stdin, flush=True)
        record_for_a_while(result, process.pid)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        pytest.param(give_away, "does not own it", marks=needs_root),
        (replace_with_link, "symbolic link"),
        (replace_with_fifo, "not a regular file"),
    ],
)
def test_a_map_that_may_be_anothers_is_not_read(jit, maps, result, change, reason):
    attach_after(change, jit, maps, result)
    assert generated(result).keys() == {"[unknown]"}
    assert reason in jit_notes(result)["jit-file-refused"]


@pytest.mark.parametrize(("change", "name"), [(Path.touch, "secret"), (make_old, "[unknown]")])
def test_attaching_reads_a_map_unless_it_is_older_than_the_process(jit, maps, result, change, name):
    attach_after(change, jit, maps, result)
    assert generated(result).keys() == {name}


def test_attaching_to_a_forked_child_finds_its_parents_names(jit, result):
    with background(jit, "map=inherited", "run=0", "fork", "wait", "run=900") as parent:
        parent.stdout.readline()
        print(file=parent.stdin, flush=True)
        child = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().strip()
        record_for_a_while(result, child)
    assert generated(result).keys() == {"inherited"}


@needs_root
def test_root_reads_the_map_of_another_users_process(plain_user, jit, maps):
    program = shutil.copy(jit, plain_user.folder)
    command = [*plain_user.prefix, program, "map=theirs", "run=5"]
    result = record(maps.parent, *command, cwd=plain_user.folder)
    maps.write_text((plain_user.folder / "maps").read_text())
    assert generated(result) == {"theirs": about(0.5)}


@needs_root
def test_a_process_in_other_mount_and_pid_namespaces(tmp_path, jit):
    script = "mount -t tmpfs none /tmp && cp jit /tmp && cd /tmp && exec ./jit $@"
    steps = ["map=mapped", "run=5", "next", "dump", "load=dumped", "run=5"]
    container = ["unshare", "--mount", "--pid", "--fork", "sh", "-c", script, "sh"]
    result = record(tmp_path, *container, *steps, cwd=jit.parent)
    assert generated(result) == {"mapped": about(0.5), "dumped": about(0.5)}


def test_the_knob_turns_names_off(tmp_path, jit):
    result = record(tmp_path, jit, "map=loop", "run=1", flags=["-k", "jit-names=off"])
    assert "loop" not in json.dumps(result.rows("hotspots"))
    assert "[anonymous]" in result.by("module")
