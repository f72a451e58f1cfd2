"""Runs the profilers on the workloads. Rows that need the same recordings share them."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.profilers import Perf, Profiler, Recorder, Wattline
from bench.runner import BenchError, Cost, Runner
from tests.workloads import WORKLOADS

WARM_UP_SIZE = 0.02


@dataclass(frozen=True)
class Recording:
    result: Path
    stdout: Path
    whole: Cost  # the profiler with the workload under it
    workload: Cost

    @property
    def collector_cpu_ns(self) -> int:
        cpu_ns = self.whole.cpu_ns - self.workload.cpu_ns - self.workload.wrapper_cpu_ns
        if cpu_ns < 0:
            raise BenchError("the profiler did not wait for its workload, so its cost is unknown")
        return cpu_ns

    @property
    def after_exit_s(self) -> float:
        """From the workload's exit to the profiler's."""
        return (self.whole.exit_ns - self.workload.exit_ns) / 1e9


@dataclass(frozen=True)
class Slowdown:
    """Extra CPU time, in percent of the plain copy's."""

    workload_pct: float
    collector_pct: float

    @property
    def total_pct(self) -> float:
        return self.workload_pct + self.collector_pct


class Experiments:
    def __init__(self, runner: Runner, wattline: Path, rounds: int, size: float) -> None:
        self.runner = runner
        self.rounds = rounds
        self.size = size
        self.wattline = Wattline(runner, wattline)
        self.perf_dwarf = Perf(runner, ("--call-graph", "dwarf"))
        self.perf_flat = Perf(runner)
        self.with_stacks: tuple[Profiler, Profiler] = (self.wattline, self.perf_dwarf)
        self._warm: set[str] = set()
        self._recordings: dict[str, dict[Profiler, list[Recording]]] = {}
        self._reports: dict[Path, Cost] = {}

    def record(self, profiler: Profiler, command: Sequence[str]) -> Recording:
        return self._start_recording(profiler, command)()

    def prepare(self, workload: str, size: float) -> list[str]:
        return WORKLOADS[workload](self.runner.new_folder(), size)

    def recordings(self, workload: str, profiler: Profiler) -> list[Recording]:
        """One with full stacks for each round. The tools take turns, so drift falls on both."""
        if workload not in self._recordings:
            self._warm_up(workload)
            command = self.prepare(workload, self.size)
            made: dict[Profiler, list[Recording]] = {tool: [] for tool in self.with_stacks}
            for number in range(self.rounds):
                progress(f"{workload}: recording, round {number + 1} of {self.rounds}")
                for tool, recordings in made.items():
                    recordings.append(self.record(tool, command))
            self._recordings[workload] = made
        return self._recordings[workload][profiler]

    def report(self, profiler: Profiler, recording: Recording) -> Cost:
        """The cost of printing the recording's hotspots, measured once."""
        if recording.result not in self._reports:
            self._reports[recording.result] = self.report_afresh(profiler, recording)
        return self._reports[recording.result]

    def report_afresh(self, profiler: Profiler, recording: Recording) -> Cost:
        return self.runner.start(profiler.report(recording.result), memory=True).wait()

    def slowdowns(self, workload: str, profilers: Sequence[Profiler]) -> list[Slowdown]:
        self._warm_up(workload)
        return self.side_by_side(lambda: self.prepare(workload, self.size), profilers)

    def side_by_side(
        self, prepare: Callable[[], list[str]], profilers: Sequence[Recorder]
    ) -> list[Slowdown]:
        """One round, with a result for each profiler.

        A shared machine's speed drifts by far more than a profiler costs. So a plain copy and the
        profiled copies run at the same time on one core, where they meet the same drift, and their
        CPU times are compared. The collectors run where they like, as they do in real use.
        """
        cpu = max(os.sched_getaffinity(0))
        plain_command = prepare()
        commands = {profiler: prepare() for profiler in profilers}
        started = [self._start_recording(tool, command, cpu) for tool, command in commands.items()]
        plain_ns = self.runner.start(plain_command, cpu).wait().cpu_ns
        return [
            Slowdown(
                workload_pct=100 * (recording.workload.cpu_ns / plain_ns - 1),
                collector_pct=100 * recording.collector_cpu_ns / plain_ns,
            )
            for recording in [finish() for finish in started]
        ]

    def _warm_up(self, workload: str) -> None:
        """Fills the page cache and perf's build-id cache, so that no round pays for that."""
        if workload not in self._warm:
            self._warm.add(workload)
            command = self.prepare(workload, WARM_UP_SIZE)
            for profiler in self.with_stacks:
                self.record(profiler, command)

    def _start_recording(
        self, profiler: Recorder, command: Sequence[str], cpu: int | None = None
    ) -> Callable[[], Recording]:
        """Returns a function that waits for the recording."""
        folder = self.runner.new_folder()
        result, cost_file = folder / "result", folder / "cost.json"
        workload = self.runner.measured(command, cost_file, cpu)
        job = self.runner.start(profiler.record(result, workload), memory=True)

        def finish() -> Recording:
            whole = job.wait()
            return Recording(result, job.stdout, whole, Cost.read(cost_file))

        return finish


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
