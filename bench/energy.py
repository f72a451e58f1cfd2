"""What an energy recording costs an idle machine, beside powertop. It needs root."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench.experiments import Experiments, progress
from bench.runner import BenchError
from bench.table import Line, spread

MAX_WAKEUPS_PER_S = 2
MAX_CPU_PCT = 0.2
MAX_UNKNOWN_PCT = 2
START_UP_S = 4
WATCH_S = 10
RUN_S = START_UP_S + WATCH_S + 1


@dataclass(frozen=True)
class IdleCost:
    wakeups_per_s: float  # times that one of its threads was run
    cpu_pct: float


def scheduler_totals(pid: int) -> tuple[int, int]:
    """Nanoseconds on a CPU, and times put on one."""
    threads = [path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    if not threads:
        raise BenchError("the tool ended early, or this kernel keeps no schedstat")
    return sum(int(fields[0]) for fields in threads), sum(int(fields[2]) for fields in threads)


def idle_cost(command: Sequence[str], folder: Path) -> IdleCost:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet) as tool:
        time.sleep(START_UP_S)
        first_ns, first_runs = scheduler_totals(tool.pid)
        time.sleep(WATCH_S)
        last_ns, last_runs = scheduler_totals(tool.pid)
    return IdleCost((last_runs - first_runs) / WATCH_S, (last_ns - first_ns) / 1e7 / WATCH_S)


def idle_machine(lab: Experiments, _: Sequence[str]) -> Iterator[Line]:
    if os.geteuid() != 0:
        raise BenchError("tracing the whole system needs root")
    program, folder = str(lab.wattline.program), lab.runner.new_folder()
    result = str(folder / "idle.wlp")
    record = [program, "record", "-a", "energy", "--system", "-d", str(RUN_S), "-o", result]
    # powertop mounts debugfs and leaves it mounted, so it gets mounts of its own.
    powertop = ["unshare", "--mount", "powertop", f"--time={RUN_S}", "--csv=powertop.csv"]
    ours, theirs, unknown = [], [], []
    for count in range(lab.rounds):
        progress(f"idle machine: round {count + 1} of {lab.rounds}")
        ours.append(idle_cost(record, folder))
        theirs.append(idle_cost(powertop, folder))
        report = lab.runner.output([program, "report", "wakeups", result, "--format", "json"])
        unknown.append(json.loads(report)["tables"]["totals"][0]["unknown_pct"])

    def line(measure: str, unit: str, most: float, *values: list[float]) -> Line:
        own, *peer = (spread(each, unit, decimals=2) for each in values)
        target, met = f"at most {most}{unit}", median(values[0]) <= most
        return Line(
            measure, "idle machine", own, f"powertop: {peer[0]}" if peer else "", "", target, met
        )

    wakeups = ([cost.wakeups_per_s for cost in costs] for costs in (ours, theirs))
    yield line("the collector's wake-ups", "/s", MAX_WAKEUPS_PER_S, *wakeups)
    cpu = ([cost.cpu_pct for cost in costs] for costs in (ours, theirs))
    yield line("the collector's share of one core", "%", MAX_CPU_PCT, *cpu)
    yield line("wake-ups with an unknown cause", "%", MAX_UNKNOWN_PCT, unknown)
