"""The results as a Markdown table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

HEADINGS = (
    "measure",
    "workload",
    "wattline",
    "perf, or as named",
    "comparison",
    "target",
    "verdict",
)


@dataclass(frozen=True)
class Line:
    measure: str
    workload: str
    wattline: str
    perf: str
    comparison: str = ""
    target: str = ""
    met: bool | None = None  # None on a line that only explains another

    def cells(self) -> tuple[str, ...]:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        values = (self.wattline, self.perf, self.comparison)
        return (self.measure, self.workload, *values, self.target, verdict)


def number(value: float) -> str:
    """Three significant digits or more, and never an exponent."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(decimals, 0)}f}"


def spread(values: Sequence[float], unit: str, decimals: int | None = None) -> str:
    """The median, then the lowest and the highest value."""
    low, middle, high = (
        number(value) if decimals is None else f"{value:.{decimals}f}"
        for value in (min(values), median(values), max(values))
    )
    return f"{middle}{unit}" if low == high else f"{middle}{unit} ({low} to {high})"


def markdown(lines: Sequence[Line]) -> str:
    rows = [HEADINGS, *(line.cells() for line in lines)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
