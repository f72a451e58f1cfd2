"""How fast the page is on a very large result, and how that grows with the result."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

from bench.experiments import Experiments, progress
from bench.runner import BenchError
from bench.table import Line, number, spread

SAMPLES, EVENTS = 1_000_000, 5_000_000
SMALLER = 10
MAX_GROWTH = 2
ASKINGS = 15
FIRST_SCREEN = Path(__file__).parents[1] / "web/first-screen.mjs"

QUESTIONS: dict[str, tuple[str, dict[str, str]]] = {
    "zoom the timeline": ("timeline", {"pixels": "1400"}),
    "hotspots of a range": ("report", {"view": "hotspots", "limit": "200"}),
    "wake-ups of a range, filtered": ("report", {"view": "wakeups", "filter": "cpu=1"}),
}


def answer_times(program: Path, result: Path) -> dict[str, float]:
    """The median time of each question, over ranges that differ, once the result is open."""
    command = [str(program), "view", str(result), "--no-open"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=quiet, text=True) as server:
        assert server.stdout
        url = urlsplit(server.stdout.readline().strip())
        connection = HTTPConnection(url.netloc)
        token = {"Authorization": f"Bearer {url.fragment.removeprefix('token=')}"}

        def ask(route: str, params: dict[str, str]) -> tuple[float, bytes]:
            start = time.perf_counter()
            connection.request("GET", f"/api/{route}?{urlencode(params)}", headers=token)
            response = connection.getresponse()
            body = response.read()
            if response.status != 200:
                raise BenchError(body.decode())
            return time.perf_counter() - start, body

        try:
            elapsed_s = json.loads(ask("result", {})[1])["elapsed_s"]
            starts = [elapsed_s * count / ASKINGS / 2 for count in range(ASKINGS)]
            ranges = [{"time": f"{start}:{start + elapsed_s / 2}"} for start in starts]
            return {
                name: median(ask(route, params | each)[0] for each in ranges)
                for name, (route, params) in QUESTIONS.items()
            }
        finally:
            server.terminate()


def browser(lab: Experiments, _: Sequence[str]) -> Iterator[Line]:
    program, folder = lab.wattline.program, lab.runner.new_folder()
    generator = lab.runner.compile("big_result.c", "-lzstd")
    large, small = folder / "large.wlp", folder / "small.wlp"
    for result, divisor in ((large, 1), (small, SMALLER)):
        counts = (str(count // divisor) for count in (SAMPLES, EVENTS))
        lab.runner.output([str(generator), *counts, str(result)])

    progress("large result: first screen")
    summary = [str(program), "report", "summary", str(large)]
    printed = [lab.runner.start(summary).wait().elapsed_s for _round in range(lab.rounds)]
    opening = ["node", str(FIRST_SCREEN), str(program), str(large)]
    shown = [float(lab.runner.output(opening)) for _round in range(lab.rounds)]
    most_s = 1.5 * median(printed) + 1
    yield Line(
        "time to the page's first screen",
        "large result",
        spread(shown, " s"),
        f"report summary: {spread(printed, ' s')}",
        target=f"at most {number(most_s)} s",
        met=median(shown) <= most_s,
    )

    before, after = answer_times(program, small), answer_times(program, large)
    for name in QUESTIONS:
        yield Line(
            f"{name}, {SMALLER} times the events",
            "large result",
            f"{number(before[name] * 1000)} ms, then {number(after[name] * 1000)} ms",
            "",
            f"grows {number(after[name] / before[name])} times",
            f"under {MAX_GROWTH} times",
            after[name] / before[name] < MAX_GROWTH,
        )
