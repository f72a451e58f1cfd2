"""How to ask wattline and perf for the same things."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from bench.runner import BenchError, Runner

RATE_HZ = 997


class Recorder(Protocol):
    def record(self, result: Path, command: Sequence[str]) -> list[str]:
        """The command line that profiles `command` into `result`."""


class Profiler(Recorder, Protocol):
    def report(self, result: Path) -> list[str]:
        """The command line that prints the hotspots of `result`."""

    def complete_stacks_pct(self, result: Path) -> float:
        """The share of samples whose stack reaches the start of the thread."""

    def self_pct(self, result: Path) -> dict[str, float]:
        """Each function's share of the samples."""


@dataclass(frozen=True)
class Wattline:
    runner: Runner
    program: Path

    def record(self, result: Path, command: Sequence[str]) -> list[str]:
        return [str(self.program), "record", "-F", str(RATE_HZ), "-o", str(result), "--", *command]

    def report(self, result: Path) -> list[str]:
        return [str(self.program), "report", "hotspots", str(result)]

    def complete_stacks_pct(self, result: Path) -> float:
        return float(self.table(result, "summary", "run")[0]["complete_stacks_pct"])

    def samples(self, result: Path) -> int:
        return int(self.table(result, "summary", "run")[0]["samples"])

    def self_pct(self, result: Path) -> dict[str, float]:
        rows = self.table(result, "hotspots", "hotspots")
        return {row["function"]: row["self_pct"] for row in rows}

    def table(self, result: Path, view: str, table: str, *options: str) -> Any:
        command = [str(self.program), "report", view, str(result), "--format", "json", *options]
        return json.loads(self.runner.output(command))["tables"][table]


# perf does not say whether a stack is complete, and cannot name _start in a stripped program. To be
# generous, a stack counts once it gets as far as the C library's or the loader's start-up code.
START_UP_FRAME = re.compile(
    r" (_start|_dl_start\w*|__libc_start_\w+|start_thread|_*clone3?)(@\S+)?$", re.MULTILINE
)


@dataclass(frozen=True)
class Perf:
    runner: Runner
    stack_options: Sequence[str] = ()

    def record(self, result: Path, command: Sequence[str]) -> list[str]:
        # Without --no-bpf-event, perf idles for up to a second before it exits.
        options = ["--no-bpf-event", "-F", str(RATE_HZ), *self.stack_options]
        return self._perf("record", *options, "-o", str(result), "--", *command)

    def report(self, result: Path) -> list[str]:
        return self._perf("report", "--stdio", "--no-inline", "-i", str(result))

    def complete_stacks_pct(self, result: Path) -> float:
        # The default of 127 frames would cut stacks that perf can unwind.
        options = ["--no-inline", "--max-stack", "1024", "-F", "tid,ip,sym"]
        script = self.runner.output(self._perf("script", *options, "-i", str(result)))
        stacks = [stack for stack in script.split("\n\n") if stack.strip()]
        if not stacks:
            raise BenchError(f"perf found no samples in {result}")
        return 100 * sum(bool(START_UP_FRAME.search(stack)) for stack in stacks) / len(stacks)

    def self_pct(self, result: Path) -> dict[str, float]:
        options = ["--quiet", "--no-children", "--call-graph", "none", "--sort", "symbol"]
        text = self.runner.output([*self.report(result), *options])
        rows = re.findall(r"^ *([\d.]+)% +\[\.\] (\S+)", text, re.MULTILINE)
        return {function: float(pct) for pct, function in rows}

    def _perf(self, *arguments: str) -> list[str]:
        # perf keeps a copy of every binary that it sees, by default in the user's home.
        return ["perf", "--buildid-dir", str(self.runner.scratch / "build-ids"), *arguments]
