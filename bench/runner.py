"""Runs commands in a scratch folder under measure.c, and reads back what they cost."""

import itertools
import json
import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class BenchError(Exception):
    """A measurement could not be made."""


@dataclass(frozen=True)
class Cost:
    """One output of measure.c."""

    start_ns: int
    exit_ns: int
    cpu_ns: int  # of the command, with all the descendants that it waited for
    wrapper_cpu_ns: int
    peak_rss_bytes: int | None = None  # of the command's own process

    @classmethod
    def read(cls, path: Path) -> "Cost":
        return cls(**json.loads(path.read_text()))

    @property
    def elapsed_s(self) -> float:
        return (self.exit_ns - self.start_ns) / 1e9

    @property
    def peak_mb(self) -> float:
        if self.peak_rss_bytes is None:
            raise BenchError("the command's peak memory was not measured")
        return self.peak_rss_bytes / 1e6


@dataclass(frozen=True)
class Job:
    """A measured command that has been started."""

    command: Sequence[str]
    process: subprocess.Popen[bytes]
    folder: Path

    @property
    def stdout(self) -> Path:
        return self.folder / "stdout"

    def wait(self) -> Cost:
        if status := self.process.wait():
            stderr = (self.folder / "stderr").read_text(errors="replace")
            raise BenchError(f"status {status} from {shlex.join(self.command)}\n{stderr}")
        return Cost.read(self.folder / "cost.json")


class Runner:
    """Starts commands. Used in a `with`, it outlasts them, so the scratch folder can then go."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._numbers = itertools.count()
        self._processes: list[subprocess.Popen[bytes]] = []
        # Neither tool may fetch debug information, and the user's settings must not handicap perf.
        self._environment = {**os.environ, "PERF_CONFIG": os.devnull, "LC_ALL": "C.UTF-8"}
        self._environment.pop("DEBUGINFOD_URLS", None)
        self._measure = self.compile("measure.c")

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.wait()

    def new_folder(self) -> Path:
        folder = self.scratch / str(next(self._numbers))
        folder.mkdir()
        return folder

    def compile(self, source_name: str, *libraries: str) -> Path:
        """Builds one of the benchmark's C programs, as an ordinary optimised build."""
        source = Path(__file__).with_name(source_name)
        program = self.scratch / source.stem
        subprocess.run(["gcc", "-O2", "-g", "-o", program, source, *libraries], check=True)
        return program

    def measured(
        self, command: Sequence[str], cost_file: Path, cpu: int | None = None, memory: bool = False
    ) -> list[str]:
        """The command, wrapped so that it leaves a Cost in `cost_file`."""
        options = ([] if cpu is None else ["-c", str(cpu)]) + (["-m"] if memory else [])
        return [str(self._measure), *options, str(cost_file), *command]

    def start(self, command: Sequence[str], cpu: int | None = None, memory: bool = False) -> Job:
        folder = self.new_folder()
        with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
            process = subprocess.Popen(
                self.measured(command, folder / "cost.json", cpu, memory),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=self._environment,
            )
        self._processes.append(process)
        return Job(command, process, folder)

    def output(self, command: Sequence[str]) -> str:
        job = self.start(command)
        job.wait()
        return job.stdout.read_text(errors="replace")
