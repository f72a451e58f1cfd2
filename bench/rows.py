"""What the benchmark measures, and the target for each measure."""

import json
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from bench.browser import browser
from bench.energy import idle_machine
from bench.experiments import Experiments, progress
from bench.java import java_programs
from bench.profilers import Profiler
from bench.table import Line, number, spread

MIN_COMPLETE_STACKS_PCT = 99
MAX_SHARE_ERROR_POINTS = 2
MAX_EXTRA_SLOWDOWN_POINTS = 1.5
MIN_SIZE_RATIO = 30
MIN_EXIT_TO_HOTSPOTS_RATIO = 5
MIN_REPORT_TIME_RATIO = 20
MIN_REPORT_MEMORY_RATIO = 5
MIN_START_UP_RATIO = 2
LONG_RUN_FACTOR = 10
# "Flat" leaves room for the new stacks and names that a longer run meets.
MAX_MEMORY_GROWTH = 1.25
# Commands that take milliseconds are repeated this many times as often as the others.
QUICK_ROUNDS_FACTOR = 5

Row = Callable[[Experiments, Sequence[str]], Iterator[Line]]


def ratio_line(
    measure: str, workload: str, unit: str, ours: list[float], perfs: list[float], least: float
) -> Line:
    """For a measure where less is better."""
    ratio = median(perfs) / median(ours)
    cells = (spread(ours, unit), spread(perfs, unit), f"{number(ratio)} times less")
    return Line(measure, workload, *cells, f"at least {least} times less", ratio >= least)


def complete_stacks(lab: Experiments, workloads: Sequence[str]) -> Iterator[Line]:
    for workload in workloads:
        # Unwinding is slow for perf and varies little, so its first recording will do.
        perfs = lab.perf_dwarf.complete_stacks_pct(
            lab.recordings(workload, lab.perf_dwarf)[0].result
        )
        ours = [
            lab.wattline.complete_stacks_pct(recording.result)
            for recording in lab.recordings(workload, lab.wattline)
        ]
        yield Line(
            "complete stacks",
            workload,
            spread(ours, "%", decimals=2),
            f"{perfs:.2f}%",
            f"{median(ours) - perfs:+.2f} points",
            f"at least {MIN_COMPLETE_STACKS_PCT}%",
            median(ours) >= MIN_COMPLETE_STACKS_PCT,
        )


def function_shares(lab: Experiments, _: Sequence[str]) -> Iterator[Line]:
    program = lab.runner.compile("self_timed.c")

    def largest_error(profiler: Profiler) -> float:
        recording = lab.record(profiler, [str(program)])
        timed: dict[str, float] = json.loads(recording.stdout.read_text())
        sampled = profiler.self_pct(recording.result)
        return max(abs(sampled.get(function, 0) - pct) for function, pct in timed.items())

    ours = [largest_error(lab.wattline) for _round in range(lab.rounds)]
    perfs = [largest_error(lab.perf_flat) for _round in range(lab.rounds)]
    yield Line(
        "largest error in a function's share",
        "self_timed",
        spread(ours, " points", decimals=2),
        spread(perfs, " points", decimals=2),
        target=f"at most {MAX_SHARE_ERROR_POINTS} points",
        met=max(ours) <= MAX_SHARE_ERROR_POINTS,
    )


def slowdown(lab: Experiments, workloads: Sequence[str]) -> Iterator[Line]:
    for workload in workloads:
        rounds = []
        for count in range(lab.rounds):
            progress(f"{workload}: slowdown, round {count + 1} of {lab.rounds}")
            rounds.append(lab.slowdowns(workload, [lab.wattline, lab.perf_flat]))
        # Both tools ran in each round, so the rounds' own differences are the steadiest figure.
        extra = [ours.total_pct - perfs.total_pct for ours, perfs in rounds]
        yield Line(
            "slowdown in all (perf: no stacks)",
            workload,
            spread([ours.total_pct for ours, _ in rounds], "%", decimals=2),
            spread([perfs.total_pct for _, perfs in rounds], "%", decimals=2),
            spread(extra, " points more", decimals=2),
            f"at most {MAX_EXTRA_SLOWDOWN_POINTS} points more",
            median(extra) <= MAX_EXTRA_SLOWDOWN_POINTS,
        )
        yield Line(
            "of which in the workload",
            workload,
            spread([ours.workload_pct for ours, _ in rounds], "%", decimals=2),
            spread([perfs.workload_pct for _, perfs in rounds], "%", decimals=2),
        )
        yield Line(
            "of which in the collector",
            workload,
            spread([ours.collector_pct for ours, _ in rounds], "%", decimals=2),
            spread([perfs.collector_pct for _, perfs in rounds], "%", decimals=2),
        )


def result_size(lab: Experiments, workloads: Sequence[str]) -> Iterator[Line]:
    for workload in workloads:
        ours, perfs = (
            [recording.result.stat().st_size / 1e6 for recording in lab.recordings(workload, tool)]
            for tool in lab.with_stacks
        )
        yield ratio_line("result size", workload, " MB", ours, perfs, MIN_SIZE_RATIO)


def exit_to_hotspots(lab: Experiments, workloads: Sequence[str]) -> Iterator[Line]:
    for workload in workloads:
        # `wattline record` prints the hotspots itself; perf needs a second command.
        ours = [recording.after_exit_s for recording in lab.recordings(workload, lab.wattline)]
        perfs = [
            recording.after_exit_s + lab.report(lab.perf_dwarf, recording).elapsed_s
            for recording in lab.recordings(workload, lab.perf_dwarf)
        ]
        measure = "time from exit to hotspots"
        yield ratio_line(measure, workload, " s", ours, perfs, MIN_EXIT_TO_HOTSPOTS_RATIO)


def report_cost(lab: Experiments, workloads: Sequence[str]) -> Iterator[Line]:
    for workload in workloads:
        costs = [
            [lab.report(tool, recording) for recording in lab.recordings(workload, tool)]
            for tool in lab.with_stacks
        ]
        ours, perfs = ([cost.elapsed_s for cost in tool_costs] for tool_costs in costs)
        yield ratio_line("report time", workload, " s", ours, perfs, MIN_REPORT_TIME_RATIO)
        ours, perfs = ([cost.peak_mb for cost in tool_costs] for tool_costs in costs)
        yield ratio_line("report memory", workload, " MB", ours, perfs, MIN_REPORT_MEMORY_RATIO)


def start_up(lab: Experiments, _: Sequence[str]) -> Iterator[Line]:
    def elapsed_s(profiler: Profiler) -> float:
        result = lab.runner.new_folder() / "result"
        return lab.runner.start(profiler.record(result, ["true"])).wait().elapsed_s

    ours, perfs = [], []
    for _round in range(lab.rounds * QUICK_ROUNDS_FACTOR):
        ours.append(elapsed_s(lab.wattline))
        perfs.append(elapsed_s(lab.perf_flat))
    yield ratio_line("time to record", "true", " s", ours, perfs, MIN_START_UP_RATIO)


def long_run(lab: Experiments, workloads: Sequence[str]) -> Iterator[Line]:
    """wattline against itself; perf would need gigabytes and minutes, and sets no target here."""
    for workload in workloads:
        # The middle one by memory, so that a stray recording is not the baseline.
        usual = sorted(lab.recordings(workload, lab.wattline), key=lambda r: r.whole.peak_mb)
        short = usual[len(usual) // 2]
        progress(f"{workload}: recording {LONG_RUN_FACTOR} times as long")
        long = lab.record(lab.wattline, lab.prepare(workload, lab.size * LONG_RUN_FACTOR))

        memory_growth = long.whole.peak_mb / short.whole.peak_mb
        yield Line(
            f"recorder memory, run {LONG_RUN_FACTOR} times as long",
            workload,
            f"{number(short.whole.peak_mb)} MB, then {number(long.whole.peak_mb)} MB",
            "not run",
            f"grows {number(memory_growth)} times",
            f"at most {MAX_MEMORY_GROWTH} times",
            memory_growth <= MAX_MEMORY_GROWTH,
        )

        repeats = range(lab.rounds * QUICK_ROUNDS_FACTOR)
        short_s, long_s = (
            median(lab.report_afresh(lab.wattline, recording).elapsed_s for _ in repeats)
            for recording in (short, long)
        )
        sample_growth = lab.wattline.samples(long.result) / lab.wattline.samples(short.result)
        yield Line(
            f"report time, run {LONG_RUN_FACTOR} times as long",
            workload,
            f"{number(short_s)} s, then {number(long_s)} s",
            "not run",
            f"grows {number(long_s / short_s)} times",
            f"at most as the samples: {number(sample_growth)} times",
            long_s / short_s <= sample_growth,
        )


ROWS: dict[str, Row] = {
    "stacks": complete_stacks,
    "shares": function_shares,
    "slowdown": slowdown,
    "size": result_size,
    "exit": exit_to_hotspots,
    "report": report_cost,
    "start-up": start_up,
    "long-run": long_run,
    "idle": idle_machine,
    "browser": browser,
    "java": java_programs,
}
