"""Measures wattline beside perf and prints a Markdown table.

The exit status is 0 when every measurement could be made, whether or not it met its target.
"""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path

from bench.experiments import Experiments, progress
from bench.profilers import RATE_HZ
from bench.rows import ROWS
from bench.runner import BenchError, Runner
from bench.table import Line, markdown
from tests.workloads import WORKLOADS


def names_from(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = text.split(",")
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"no '{name}'; choose from {', '.join(known)}")
        return names

    return parse


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("--wattline", type=Path, default=Path("build/bin/wattline"), metavar="PATH")
    for option, known in (("--rows", list(ROWS)), ("--workloads", list(WORKLOADS))):
        parser.add_argument(
            option,
            type=names_from(known),
            default=known,
            metavar="NAME,...",
            help=f"any of {', '.join(known)} (default: all)",
        )
    parser.add_argument("--rounds", type=int, default=3, help="of each measurement (default: 3)")
    parser.add_argument("--size", type=float, default=1, help="scales the workloads (default: 1)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or arguments.size <= 0:
        parser.error("--rounds and --size must be above zero")
    return arguments


def conditions(lab: Experiments) -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in cpuinfo if line.startswith("model name"))
    processor = next(models, platform.machine())
    perf_version = lab.runner.output(["perf", "--version"]).strip()
    return (
        f"{processor}, {len(os.sched_getaffinity(0))} CPUs, Linux {platform.release()}, "
        f"{perf_version}, {'root' if os.geteuid() == 0 else 'a plain user'}; {RATE_HZ} Hz, "
        f"workload size {lab.size:g}, {lab.rounds} rounds.\n"
        "Values are medians, with the lowest and the highest in brackets."
    )


def main() -> int:
    arguments = parse_arguments()
    lines: list[Line] = []
    failed = False
    with (
        tempfile.TemporaryDirectory(prefix="wattline-bench-") as scratch,
        Runner(Path(scratch)) as runner,
    ):
        lab = Experiments(runner, arguments.wattline.resolve(), arguments.rounds, arguments.size)
        heading = conditions(lab)
        for name in arguments.rows:
            progress(f"== {name}")
            # One row's failure should not throw away the minutes spent on the others.
            try:
                lines.extend(ROWS[name](lab, arguments.workloads))
            except BenchError as error:
                progress(f"bench: could not measure {name}: {error}")
                failed = True
    print(f"{heading}\n\n{markdown(lines)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
