"""What the end-to-end tests share: building programs, running wattline and reading its reports."""

import contextlib
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/programs"
WATTLINE = Path(os.environ.get("WATTLINE", ROOT / "build/bin/wattline")).resolve()
VIEWS = ["summary", "hotspots", "tree", "callers", "source", "asm"]
INCOMPLETE = "[incomplete stack]"
# Only a hang takes this long.
PATIENCE_S = 90

PARANOID = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")

Word = str | int | float | Path
Row = dict[str, Any]
Finished = subprocess.CompletedProcess[str]


def run(*command: Word, **options: Any) -> Finished:
    """Runs a command to its end, and captures what it prints."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    words = [str(word) for word in command]
    return subprocess.run(
        words, capture_output=True, encoding="utf-8", timeout=PATIENCE_S, **options
    )


def output_of(*command: Word, **options: Any) -> str:
    """The stdout of a command that must succeed."""
    finished = run(*command, **options)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def wattline(*arguments: Word, **options: Any) -> Finished:
    return run(WATTLINE, *arguments, **options)


@contextlib.contextmanager
def background(*command: Word, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Runs a command in a process group of its own, which is killed at the end of the block."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    words = [str(word) for word in command]
    with subprocess.Popen(words, text=True, start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition: Callable[[], Any], what: str) -> Any:
    """Gives the first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def build(folder: Path, source: str | Path, *flags: Word, compiler: str = "gcc") -> Path:
    """Compiles a file of tests/programs, or one at a full path, as an ordinary optimised build."""
    program = folder / Path(source).stem
    usual = ["-O2", "-g", "-fomit-frame-pointer", "-pthread"]
    output_of(compiler, *usual, *flags, "-o", program, PROGRAMS / source, cwd=folder)
    return program


def line_of(source: str, text: str) -> int:
    """The number of the one line of a test program that holds `text`."""
    lines = (PROGRAMS / source).read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if text in line)
    return number


def about(cpu_s: float) -> Any:
    """Equal to a known CPU time, with room for the ticks that a busy host delays or steals."""
    return pytest.approx(cpu_s, rel=0.15, abs=0.03)


@dataclass(frozen=True)
class Result:
    """A result file, read through `wattline report`."""

    path: Path

    def text(self, view: str, *arguments: Word, **options: Any) -> str:
        return output_of(WATTLINE, "report", view, self.path, *arguments, **options)

    def json(self, view: str, *arguments: Word, **options: Any) -> Any:
        return json.loads(self.text(view, *arguments, "--format", "json", **options))

    def rows(self, view: str, *arguments: Word, **options: Any) -> list[Row]:
        """The view's first table."""
        return next(iter(self.json(view, *arguments, **options)["tables"].values()))

    def notes(self, view: str = "summary", *arguments: Word) -> dict[str, str]:
        return {note["code"]: note["text"] for note in self.json(view, *arguments)["notes"]}

    def summary(self, *arguments: Word) -> Row:
        return self.json("summary", *arguments)["tables"]["run"][0]

    def by(self, key: str, *arguments: Word) -> dict[Any, Row]:
        """Hotspots by the values of one key."""
        return {row[key]: row for row in self.rows("hotspots", "--by", key, *arguments)}

    def functions(self, *arguments: Word) -> dict[str, Row]:
        return self.by("function", *arguments)

    def stacks(self, *arguments: Word) -> dict[tuple[str, ...], float]:
        """The self time of each stack that has any, outermost function first."""
        stacks: dict[tuple[str, ...], float] = {}
        stack: tuple[str, ...] = ()
        for row in self.rows("tree", *arguments):
            stack = (*stack[: row["depth"]], row["function"])
            if row["self_s"]:
                stacks[stack] = stacks.get(stack, 0) + row["self_s"]
        return stacks

    def hottest_stack(self, *arguments: Word) -> tuple[str, ...]:
        stacks = self.stacks(*arguments)
        return max(stacks, key=stacks.__getitem__)

    def wait_for(self, column: str, least: float) -> None:
        """Waits until a recording in progress has written that much of a summary's column."""

        def has_enough() -> bool:
            finished = wattline("report", self.path, "--format", "json")
            if finished.returncode != 0:
                return False
            return (json.loads(finished.stdout)["tables"]["run"][0][column] or 0) >= least

        wait_until(has_enough, f"{column} to reach {least}")


def record(folder: Path, *command: Word, flags: Sequence[Word] = (), **options: Any) -> Result:
    """Records a command that must succeed, into a new file in `folder`."""
    path = folder / f"result{len(list(folder.glob('*.wlp')))}.wlp"
    output_of(WATTLINE, "record", "-o", path, *flags, "--", *command, **options)
    return Result(path)


def record_timers(
    folder: Path, *command: Word, firings: dict[str, int], flags: Sequence[Word] = ()
) -> Result:
    """An energy recording of a program whose functions arm so many timers.

    Some hosted kernels give no tracer, perf included, the interrupts that land on their own
    management tasks. A run that may have met one is made again, a few times at most."""
    for _attempt in range(4):
        result = record(folder, *command, flags=["-a", "energy", *flags])
        rows = result.rows("wakeups", "--by", "function", "--filter", "cause=timer")
        fired = {row["function"]: row["events"] for row in rows}
        if all(fired.get(function, 0) >= count for function, count in firings.items()):
            break
    return result


def assert_refused(finished: Finished, status: int, *words: Word) -> None:
    """The command failed with one message, which holds all the words."""
    assert finished.returncode == status, finished.stderr
    assert finished.stdout == ""
    assert len(finished.stderr.splitlines()) == 1, finished.stderr
    for word in words:
        assert str(word) in finished.stderr


@dataclass(frozen=True)
class PlainUser:
    """A user without privileges, with a folder and a wattline that are within its reach."""

    folder: Path
    wattline: Path
    prefix: list[str]  # runs the command that follows as this user

    def record_command(self, result: Result, *arguments: Word) -> list[Word]:
        return [*self.prefix, self.wattline, "record", "-o", result.path, *arguments]

    def record(self, *command: Word) -> Result:
        result = Result(self.folder / "result.wlp")
        output_of(*self.record_command(result, "--", *command), cwd=self.folder)
        return result
