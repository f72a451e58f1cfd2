"""Java: how right the numbers are, and what they cost beside perf and Flight Recorder."""

import json
import subprocess
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

from bench.experiments import Experiments, progress
from bench.table import Line, spread
from tests.runtimes import JAVA, JAVAC, JDKS

MAX_SHARE_ERROR_POINTS = 3
MIN_LINE_PCT = 95
MIN_COMPLETE_STACKS_PCT = 98
MAX_EXTRA_CPU_POINTS = 2
SHARES_S = 5
FIXED_WORK_ROUNDS = 1000
ATTACH_S = 0.5
SHARES = Path(__file__).parents[1] / "tests/programs/java/Shares.java"


class FlightRecorder:
    def record(self, result: Path, command: Sequence[str]) -> list[str]:
        options = f"-XX:StartFlightRecording=settings=profile,filename={result}.jfr"
        return ["env", f"JAVA_TOOL_OPTIONS={options}", *command]


def compile_programs(lab: Experiments) -> list[str]:
    """Returns the start of a command that runs one of them."""
    classes = str(lab.runner.new_folder())
    sources = (SHARES, Path(__file__).with_name("FixedWork.java"))
    lab.runner.output([str(JAVAC), "-d", classes, *map(str, sources)])
    return [str(JAVA), "-cp", classes]


def javac(folder: Path) -> list[str]:
    """JDK 21's javac on its own source, which is some 360 files."""
    with zipfile.ZipFile(JDKS[21] / "lib/src.zip") as archive:
        names = [name for name in archive.namelist() if name.startswith("jdk.compiler/")]
        archive.extractall(folder, names)
    files = [str(folder / name) for name in names if name.endswith(".java")]
    options = [f"--patch-module=jdk.compiler={folder}/jdk.compiler", "-d", f"{folder}/out"]
    return [str(JDKS[21] / "bin/javac"), *options, *files]


def largest_error(lab: Experiments, result: Path, printed: str) -> float:
    timed: dict[str, float] = json.loads(printed)
    rows = lab.wattline.table(result, "hotspots", "hotspots")
    total_s = {row["function"]: float(row["total_s"]) for row in rows if row["function"] in timed}
    return max(abs(100 * s / sum(total_s.values()) - timed[name]) for name, s in total_s.items())


def attached_error(lab: Experiments, java: Sequence[str]) -> float:
    result = lab.runner.new_folder() / "result"
    command = [*java, "Shares", str(SHARES_S), "wait"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as jvm:
        assert jvm.stdout
        jvm.stdout.readline()
        program = str(lab.wattline.program)
        recorder = lab.runner.start([program, "record", "-p", str(jvm.pid), "-o", str(result)])
        time.sleep(ATTACH_S)
        printed, _ = jvm.communicate("\n")
    recorder.wait()
    return largest_error(lab, result, printed)


def line_pct(lab: Experiments, result: Path) -> float:
    rows = lab.wattline.table(result, "source", "lines", "--function", "Shares.logarithms")
    lines = SHARES.read_text().splitlines()
    on_line_s = sum(row["total_s"] for row in rows if "Math.log" in lines[(row["line"] or 1) - 1])
    return float(100 * on_line_s / sum(row["total_s"] for row in rows))


def accuracy(lab: Experiments, java: Sequence[str]) -> Iterator[Line]:
    progress("Java: shares")
    command = [*java, "Shares", str(SHARES_S)]
    launched = [lab.record(lab.wattline, command) for _ in range(lab.rounds)]
    errors = {
        "launched": [largest_error(lab, run.result, run.stdout.read_text()) for run in launched],
        "attached": [attached_error(lab, java) for _ in range(lab.rounds)],
    }
    for way, points in errors.items():
        yield Line(
            f"largest error in a method's share, {way}",
            "Shares",
            spread(points, " points", decimals=2),
            "",
            target=f"at most {MAX_SHARE_ERROR_POINTS} points",
            met=max(points) <= MAX_SHARE_ERROR_POINTS,
        )
    on_line = [line_pct(lab, run.result) for run in launched]
    yield at_least("time on the line with Math.log", "Shares", on_line, MIN_LINE_PCT)


def at_least(measure: str, workload: str, pcts: list[float], least: float) -> Line:
    cell, target = spread(pcts, "%", decimals=2), f"at least {least}%"
    return Line(measure, workload, cell, "", target=target, met=median(pcts) >= least)


def extra_cpu(lab: Experiments, workload: str, prepare: Callable[[], list[str]]) -> Iterator[Line]:
    rounds = []
    for count in range(lab.rounds):
        progress(f"{workload}: extra CPU, round {count + 1} of {lab.rounds}")
        rounds.append(lab.side_by_side(prepare, [lab.wattline, lab.perf_flat, FlightRecorder()]))
    ours, perfs, flights = ([each.total_pct for each in tool] for tool in zip(*rounds, strict=True))
    for peer, theirs, most in (("perf", perfs, MAX_EXTRA_CPU_POINTS), ("JFR", flights, 0)):
        extra = [own - other for own, other in zip(ours, theirs, strict=True)]
        yield Line(
            f"extra CPU in all, beside {peer}",
            workload,
            spread(ours, "%", decimals=2),
            f"{peer}: {spread(theirs, '%', decimals=2)}",
            spread(extra, " points more", decimals=2),
            f"at most {most} points more",
            median(extra) <= most,
        )
    own, other = ([tools[tool].collector_pct for tools in rounds] for tool in (0, 1))
    cells = (spread(own, "%", decimals=2), f"perf: {spread(other, '%', decimals=2)}")
    yield Line("of which in the collector", workload, *cells)


def java_programs(lab: Experiments, _: Sequence[str]) -> Iterator[Line]:
    java = compile_programs(lab)
    yield from accuracy(lab, java)
    progress("javac: stacks")
    command = javac(lab.runner.new_folder())
    results = [lab.record(lab.wattline, command).result for _round in range(lab.rounds)]
    complete = [lab.wattline.complete_stacks_pct(result) for result in results]
    yield at_least("complete stacks", "javac", complete, MIN_COMPLETE_STACKS_PCT)
    fixed_work = [*java, "FixedWork", str(round(FIXED_WORK_ROUNDS * lab.size))]
    yield from extra_cpu(lab, "FixedWork", lambda: fixed_work)
    yield from extra_cpu(lab, "javac", lambda: javac(lab.runner.new_folder()))
