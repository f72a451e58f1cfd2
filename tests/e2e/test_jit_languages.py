"""Node and Python, launched and attached to."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.e2e.runtimes import PYTHON_312
from tests.e2e.support import (
    PROGRAMS,
    WATTLINE,
    about,
    background,
    line_of,
    needs_root,
    output_of,
    record,
)

WORK_JS = PROGRAMS / "work.js"
WORK_PY = PROGRAMS / "work.py"
NODE_FLAGS = ["--perf-basic-prof-only-functions", "--interpreted-frames-native-stack"]
SHOW_OPTIONS = ["sh", "-c", 'printf %s "${NODE_OPTIONS-unset}"']


def map_of(pid):
    return Path(f"/tmp/perf-{pid}.map")


@pytest.fixture(autouse=True)
def no_options(monkeypatch):
    monkeypatch.delenv("NODE_OPTIONS", raising=False)
    monkeypatch.delenv("PYTHONPERFSUPPORT", raising=False)


@pytest.fixture
def pids() -> Iterator[list[str]]:
    """Processes whose maps are to be removed after the test."""
    pids: list[str] = []
    yield pids
    for pid in pids:
        map_of(pid).unlink(missing_ok=True)


def launch(result, *command, **options):
    """Gives the words that the command printed."""
    return output_of(WATTLINE, "record", "-o", result.path, *command, **options).split()


def attach(result, pids, *command):
    with background(*command) as process:
        pids.append(process.stdout.readline().strip())
        with background(WATTLINE, "record", "-o", result.path, "-p", process.pid) as recorder:
            result.wait_for("samples", 500)
            recorder.terminate()
            recorder.wait()


def share_of_stacks(result, function, is_right):
    """How much of the time under a function has stacks that are right."""
    stacks = {stack: time for stack, time in result.stacks().items() if function in stack}
    return sum(time for stack, time in stacks.items() if is_right(stack)) / sum(stacks.values())


def assert_time_is_in_the_loop(result):
    lines = result.rows("source", "--function", "crunch")
    totals = {row["text"].strip(): row["total_s"] for row in lines if row["total_s"]}
    assert totals["sum += root(i + sum);"] > 0.5 * sum(totals.values())


def test_node_needs_no_flags_and_leaves_nothing_behind(tmp_path, result):
    (pid,) = launch(result, "--", "node", WORK_JS)
    assert not map_of(pid).exists()
    assert list(tmp_path.iterdir()) == [result.path]
    hottest = result.rows("hotspots", "--by", "function,module,file,line,kind")[0]
    place = [hottest[key] for key in ["function", "module", "file", "line", "kind"]]
    assert place == ["root", "node.jit", str(WORK_JS), line_of("work.js", "Math.sqrt"), "inlined"]
    assert result.functions()["crunch"]["total_s"] == about(0.6)
    kinds = result.rows("hotspots", "--by", "function,kind")
    assert [row["kind"] for row in kinds if row["function"] == "main"] == ["interpreted"]
    assert result.summary()["complete_stacks_pct"] > 98
    for work in ["crunch", "lookUp"]:
        callers = ("main", "repeat", work)

        def is_right(stack, callers=callers):
            return tuple(name for name in stack if name in callers) == callers

        assert share_of_stacks(result, work, is_right) > 0.98
    assert_time_is_in_the_loop(result)
    assert any(row["kind"] == "compiled" for row in kinds if row["function"] == "crunch")
    assert any("sqrt" in (row["text"] or "") for row in result.rows("asm", "--function", "crunch"))


def test_a_jitdump_that_the_user_asks_node_for_is_kept(tmp_path, result):
    (pid,) = launch(result, "--", "node", "--perf-prof", WORK_JS)
    assert_time_is_in_the_loop(result)
    assert (tmp_path / f"jit-{pid}.dump").exists()
    assert not map_of(pid).exists()


def test_the_lines_in_a_jitdump_of_v8(tmp_path, result):
    """Under another name the program is no Node to wattline, which leaves its heap alone."""
    engine = Path(shutil.copy(shutil.which("node"), tmp_path / "engine"))
    launch(
        result, "-k", "jit-flags=off", "--", engine, "--perf-prof", "--no-turbo-inlining", WORK_JS
    )
    engine.unlink()
    assert_time_is_in_the_loop(result)


def test_unoptimised_javascript_is_on_its_first_line_with_a_note(result):
    launch(result, "--", "node", "--perf-prof", "--always-sparkplug", "--no-opt", WORK_JS)
    lines = result.rows("source", "--function", "crunch")
    assert [row["line"] for row in lines if row["total_s"]] == [line_of("work.js", "n crunch")]
    assert "node-first-lines" in result.notes()


def test_an_es_module_in_a_folder_with_a_space(tmp_path):
    (tmp_path / "my app").mkdir()
    script = shutil.copy(WORK_JS, tmp_path / "my app/work.mjs")
    result = record(tmp_path, "sh", "-c", 'node "$0"; true', script)
    assert result.rows("source", "--function", "crunch")[0]["file"] == str(script)


@pytest.mark.parametrize("how", ["node --perf-basic-prof", "NODE_OPTIONS=--perf-basic-prof node"])
def test_a_map_that_the_user_asks_node_for_is_kept(result, pids, how):
    Path("start").write_text(f"{how} {WORK_JS}\n")
    pids += launch(result, "--", "sh", "start")
    assert map_of(pids[0]).exists()
    assert "crunch" in result.functions()


def test_the_users_node_options_are_kept(result, monkeypatch):
    monkeypatch.setenv("NODE_OPTIONS", "--title=mine")
    assert launch(result, "--", "node", "-p", "process.title") == ["mine"]


def test_a_snapshot_still_loads(result):
    main = 'require("v8").startupSnapshot.setDeserializeMainFunction(() => console.log("loaded"))'
    Path("main.js").write_text(main)
    output_of("node", "--snapshot-blob", "blob", "--build-snapshot", "main.js")
    assert launch(result, "--", "node", "--snapshot-blob", "blob") == ["loaded"]


@pytest.mark.parametrize("knob", ["jit-flags=off", "jit-names=off"])
def test_a_knob_leaves_the_environment_alone(result, knob):
    assert launch(result, "-k", knob, "--", *SHOW_OPTIONS) == ["unset"]


@needs_root
@pytest.mark.parametrize("is_tmp", [False, True], ids=["working-directory", "tmp"])
def test_node_is_asked_for_nothing_that_it_cannot_write(tmp_path, result, is_tmp):
    folder = tmp_path / "folder"
    folder.mkdir()
    locked = "/tmp" if is_tmp else folder
    script = (
        f"mount --bind {tmp_path} {tmp_path} && mount --rbind {locked} {locked} && "
        f'mount -o remount,bind,ro {locked} && cd {folder} && exec "$@"'
    )
    recorder = [WATTLINE, "record", "-o", result.path, "--", "node", WORK_JS]
    printed = output_of("unshare", "--mount", "sh", "-c", script, "sh", *recorder)
    assert printed.strip().isdigit()
    assert "can be written" in result.notes()["node-unnamed"]


@needs_root
def test_node_is_not_asked_for_a_map_that_another_users_may_block(result, pids):
    pids.append("200")  # the kernel gives out so low a pid only in a new namespace
    map_of(200).touch()
    shutil.chown(map_of(200), "nobody")
    recorder = [WATTLINE, "record", "-o", result.path, "--", *SHOW_OPTIONS]
    assert output_of("unshare", "--pid", "--fork", "--mount-proc", *recorder) == "unset"


def test_attaching_to_node_with_the_flags(result, pids):
    attach(result, pids, "node", *NODE_FLAGS, WORK_JS, "forever")
    assert {"main", "repeat"} <= result.functions().keys()
    assert "node-unnamed" not in result.notes()
    assert map_of(pids[0]).exists()


def test_attaching_to_node_without_them_says_what_to_do(result, pids):
    attach(result, pids, "node", WORK_JS, "forever")
    assert " ".join(NODE_FLAGS) in result.notes()["node-unnamed"]
    assert result.summary()["complete_stacks_pct"] > 95


def test_python_functions_show_through_the_trampoline(result, pids):
    pids += launch(result, "--", PYTHON_312, "-X", "perf", WORK_PY)
    assert result.summary()["complete_stacks_pct"] > 98
    rows = result.rows("hotspots", "--by", "function,module,file,kind")
    rows = {row["function"]: row for row in rows if row["file"] == str(WORK_PY)}
    assert {(row["module"], row["kind"]) for row in rows.values()} == {
        ("python3.jit", "interpreted")
    }
    totals = {name: row["total_s"] for name, row in rows.items()}
    assert totals == {
        "<module>(work.py)": about(0.8),
        "main(work.py)": about(0.8),
        "Mill.grind": about(0.8),
        "in_child": about(0.4),
    }
    assert all(map_of(pid).exists() for pid in pids)
    assert "runtime gives none" in result.notes("source", "--function", "grind")["no-lines"]


def test_python_is_left_as_it_is_since_the_trampoline_limits_recursion(result):
    program = "import sys; sys.setrecursionlimit(10**6); f = lambda n: n and f(n - 1); f(50000)"
    assert launch(result, "--", PYTHON_312, "-c", program + "; print('deep')") == ["deep"]


def test_attaching_to_python_without_the_trampoline_says_what_to_do(result, pids):
    attach(result, pids, PYTHON_312, WORK_PY, "forever")
    assert "-X perf" in result.notes()["python-unnamed"]
