"""wattline import: real traces with known answers, small ones written here, and bad files."""

import json
import os
import random
import signal
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

from tests.e2e.support import (
    ROOT,
    WATTLINE,
    Result,
    assert_refused,
    background,
    needs_root,
    output_of,
    run,
    wait_until,
    wattline,
)

SHARED = ROOT.parent / "shared/data/ftrace"
EXPECTED = json.loads((SHARED / "expected.json").read_text())["files"] if SHARED.exists() else {}
needs_shared = pytest.mark.skipif(not EXPECTED, reason="../shared/data/ftrace is absent")

EXIT = 2**32 - 1
MS = 1_000_000


def imported(source: Path | str | bytes, name: str = "out.wlp") -> Result:
    """Imports a file, or a new one with this content."""
    if not isinstance(source, Path):
        Path("input").write_bytes(source.encode() if isinstance(source, str) else source)
        source = Path("input")
    output_of(WATTLINE, "import", source, "-o", name)
    return Result(Path(name).resolve())


def nanoseconds(seconds: float) -> int:
    return round(seconds * 1e9)


def counts(result: Result) -> dict[str, int]:
    return {row["event"]: row["count"] for row in result.json("summary")["tables"]["events"]}


def residency(result: Result, view: str, key: str, column: str, cpu: int) -> dict[Any, int]:
    rows = result.json(view)["tables"][view]
    return {row[key]: nanoseconds(row[column]) for row in rows if row["cpu"] == cpu and row[column]}


def idle(result: Result, cpu: int = 0) -> dict[str, int]:
    return residency(result, "idle", "state", "residency_s", cpu)


def causes(result: Result) -> set[tuple[str, str]]:
    rows = result.json("wakeups")["tables"]["wakeups"]
    return {(row["cause"], row["source"]) for row in rows if row["wakeups"]}


def cpu_time(result: Result, *keys: str) -> dict[tuple[Any, ...], int]:
    rows = result.rows("hotspots", "--by", ",".join(keys))
    return {tuple(row[key] for key in keys): nanoseconds(row["self_s"]) for row in rows}


# Real traces.


@needs_shared
@pytest.mark.parametrize("name", EXPECTED)
def test_real_traces_give_their_known_values(name: str) -> None:
    expected, result = EXPECTED[name], imported(SHARED / name)
    assert counts(result) == expected["events"]
    summary = result.summary()
    assert summary["cpus"] == (expected["cpus"] or len(expected["cpus_with_events"]))
    assert nanoseconds(summary["elapsed_s"]) == expected["last_ns"] - expected["first_ns"]
    assert not {"unreadable-lines", "damaged-events", "out-of-order"} & set(result.notes())
    for cpu_name, known in expected.get("residency", {}).items():
        cpu = int(cpu_name.removeprefix("cpu"))
        if "idle_ns" in known:
            states = {key.replace("running", "active"): ns for key, ns in known["idle_ns"].items()}
            assert idle(result, cpu) == states
            rows = [row for row in result.json("idle")["tables"]["idle"] if row["cpu"] == cpu]
            entries = {row["state"]: row["entries"] for row in rows if "state" in row["state"]}
            assert entries == known["idle_entries"]
        for key, column in [
            ("frequency_khz_ns", "wall_s"),
            ("running_frequency_khz_ns", "residency_s"),
        ]:
            if key in known:
                assert residency(result, "frequency", "mhz", column, cpu) == {
                    None if khz == "unknown" else int(khz) / 1000: ns
                    for khz, ns in known[key].items()
                }


def assert_reads_like_its_report(dat: Path, *flags: str) -> None:
    text = imported(output_of("trace-cmd", "report", "-t", *flags, "-i", dat), "text.wlp")
    binary = imported(dat)
    assert "unreadable-lines" not in text.notes()
    assert counts(text) == counts(binary)
    assert text.json("idle")["tables"] == binary.json("idle")["tables"]
    assert cpu_time(text, "tid") == cpu_time(binary, "tid")


@needs_shared
@pytest.mark.parametrize("flags", [[], ["-l"], ["-N"]])
@pytest.mark.parametrize("name", ["juno-idle-freq.dat", "x86_64-irq-v7-zstd.dat"])
def test_a_report_reads_like_its_binary(name: str, flags: list[str]) -> None:
    assert_reads_like_its_report(SHARED / name, *flags)


@needs_shared
def test_the_machine_is_described() -> None:
    summary = imported(SHARED / "x86_64-irq-v7-zstd.dat").summary()
    assert (summary["arch"], summary["kernel"]) == ("x86_64", "5.15.0-50-generic")


@needs_shared
def test_a_damaged_compressed_block_is_not_taken_for_the_end() -> None:
    data = bytearray((SHARED / "x86_64-irq-v7-zstd.dat").read_bytes())
    block = data.rindex(b"\x28\xb5\x2f\xfd", 0, len(data) - 50_000)
    data[block : block + 4] = bytes(4)
    Path("input").write_bytes(data)
    assert_refused(wattline("import", "input"), 1, "damaged")


# The instance, and the mount in its own namespace, go when the script ends.
RECORD = """
mountpoint -q /sys/kernel/tracing || mount -t tracefs nodev /sys/kernel/tracing || exit 77
mkdir "/sys/kernel/tracing/instances/$1" || exit 77
trap 'rmdir "/sys/kernel/tracing/instances/$1" 2>/dev/null' EXIT
cd "/sys/kernel/tracing/instances/$1"
echo mono > trace_clock
for event in power/cpu_idle sched/sched_switch sched/sched_waking timer irq; do
    echo 1 > "events/$event/enable"
done
sleep 0.2
echo 0 > tracing_on
cat trace > "$2/kernel.txt"
trace-cmd extract -B "$1" -o "$2/trace.dat"
"""


@needs_root
def test_this_kernels_text_and_binary_agree(tmp_path: Path) -> None:
    instance = f"wattline-test-{os.getpid()}"
    finished = run("unshare", "--mount", "sh", "-c", RECORD, "sh", instance, tmp_path)
    if finished.returncode == 77 or finished.stderr.startswith("unshare:"):
        pytest.skip("needs the privilege to mount tracefs")
    assert_reads_like_its_report(Path("trace.dat"))
    text, binary = imported(Path("kernel.txt"), "kernel.wlp"), imported(Path("trace.dat"))
    assert "unreadable-lines" not in text.notes()
    assert counts(text) == counts(binary)
    assert counts(text)["sched_switch"] > 0
    assert causes(text) == causes(binary)


# Text.


def line(ms: float, event: str, task: str = "<idle>-0", cpu: int = 0, flags: str = "d..2") -> str:
    return f"{task:>22} [{cpu:03}] {flags} {100 + ms / 1000:12.6f}: {event}\n"


def state(ms: float, number: int, cpu: int = 0) -> str:
    return line(ms, f"cpu_idle: state={number} cpu_id={cpu}", cpu=cpu)


def switch(before: str, before_tid: int, after: str, after_tid: int) -> str:
    return (
        f"sched_switch: prev_comm={before} prev_pid={before_tid} prev_prio=120 prev_state=S ==> "
        f"next_comm={after} next_pid={after_tid} next_prio=120"
    )


HEADER = "# tracer: nop\n#\n# entries-in-buffer/entries-written: 4/4   #P:2\n"
NAPS = [state(0, 1), state(10, EXIT), state(13, 0), state(20, EXIT)]
TRACE = HEADER + "".join(NAPS)
RESIDENCY = {"state1": 10 * MS, "active": 3 * MS, "state0": 7 * MS}
PAGE = """<!DOCTYPE html>
<html><script>var viewer = "{viewer}";
{decoy}</script>
<!-- BEGIN TRACE -->
  <script class="trace-data" type="application/text">
PROCESS DUMP
USER PID
  </script>
  <script class="trace-data" type="application/text">
{trace}  </script>
  <script class="trace-data" type="application/text">
{{"traceEvents": []}}  </script>
</html>
"""

FORMS: dict[str, Callable[[str], str | bytes]] = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "adb": lambda text: ("capturing trace... done\nTRACE:\n" + text).replace("\n", "\r\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank-lines": lambda text: text.replace("\n", "\n\n \n"),
    "no-flags": lambda text: text.replace("d..2", ""),
    "five-flags": lambda text: text.replace("d..2", "dN.2."),
    "tgid": lambda text: text.replace("-0 [", "-0     (-------) ["),
    "signed": lambda text: text.replace(str(EXIT), "-1"),
    "swapped": lambda _: HEADER + "".join(NAPS[i] for i in [1, 0, 3, 2]),
    "page": lambda text: PAGE.format(viewer="x" * 200_000, decoy=state(5, 2), trace=text),
    "old-page": lambda text: (
        '<html>\n<script>\nvar linuxPerfData = "\\\n'
        + text.replace("\n", "\\n\\\n")
        + '\\n";\n</script>\n'
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_text_reads_the_same(form: str) -> None:
    result = imported(FORMS[form](TRACE))
    assert idle(result) == RESIDENCY
    assert idle(result, 1) == {"unknown": 20 * MS}
    assert not {"unreadable-lines", "trace-cut-off"} & set(result.notes())


def test_nanoseconds_survive_a_long_uptime() -> None:
    first = "<idle>-0 [000] 98765432.000000001: cpu_idle: state=0 cpu_id=0\n"
    result = imported(first + first.replace("000000001", "000000004"))
    assert idle(result) == {"state0": 3}
    assert "cpus-guessed" in result.notes()


def test_a_trace_with_nothing_to_show_says_so() -> None:
    heat = "kworker-7 [000] 1.000000: thermal_temperature: id=0 temp=40000\n"
    assert "-e power" in imported(heat).notes()["events-unused"]
    assert "events-unused" not in imported(TRACE).notes()


def test_markers_are_not_events() -> None:
    fakes = ["cpu_idle: state=2 cpu_id=0", state(5, 2).strip(), "CPU:0 [LOST 3 EVENTS]"]
    marks = "".join(line(5, f"tracing_mark_write: {fake}", "app-7") for fake in fakes)
    result = imported(HEADER + NAPS[0] + marks + "".join(NAPS[1:]))
    assert idle(result) == RESIDENCY
    assert counts(result) == {"cpu_idle": 4, "tracing_mark_write": 3}


@pytest.mark.parametrize("name", ["a b-1 [2]", "kworker/0:1", "x (3) 1.5: y", "é next_pid=9"])
@pytest.mark.parametrize("is_short", [False, True])
def test_awkward_task_names(name: str, is_short: bool) -> None:
    enter, leave = switch("swapper/0", 0, name, 42), switch(name, 42, "swapper/0", 0)
    if is_short:
        enter = f"sched_switch: swapper/0:0 [120] R ==> {name}:42 [120]"
        leave = f"sched_switch: {name}:42 [120] S ==> swapper/0:0 [120]"
    result = imported(line(0, enter) + line(5, leave, f"{name}-42"))
    assert cpu_time(result, "thread", "tid", "pid") == {(name, 42, None): 5 * MS}


def test_threads_join_their_process() -> None:
    text = (
        line(0, switch("swapper/0", 0, "worker", 11), "<idle>-0 (-----)")
        + line(2, switch("worker", 11, "caf@", 10), "<...>-11 (   10)")
        + line(5, switch("caf@", 10, "swapper/0", 0), "caf@-10 (   10)")
    )
    result = imported(text.encode().replace(b"@", b"\xe9"))
    assert cpu_time(result, "process", "pid", "thread") == {
        ("caf?", 10, "worker"): 2 * MS,
        ("caf?", 10, "caf?"): 3 * MS,
    }


@pytest.mark.parametrize(
    ("event", "cause", "source"),
    [
        ("irq_handler_entry: irq=19 name=wifi rx", "irq", "wifi rx"),
        ("ipi_entry: (Function call interrupts)", "ipi", "Function call"),
        (
            "hrtimer_expire_entry: hrtimer=00000000c0ffee00 function=poll_fn now=5",
            "timer",
            "poll_fn",
        ),
        ("hrtimer_expire_entry: hrtimer=0xffff0010 now=5 function=poll_fn/0x0", "timer", "poll_fn"),
    ],
)
def test_wakeups_get_their_cause(event: str, cause: str, source: str) -> None:
    trace = NAPS[0] + line(9.99, event, flags="d.h2") + NAPS[1] + NAPS[2]
    ((found_cause, found_source),) = causes(imported(trace))
    assert found_cause == cause
    assert source in found_source


@pytest.mark.parametrize(
    ("loss", "count"),
    [("[LOST 7 EVENTS]", 7), ("[7 EVENTS DROPPED]", 7), ("[EVENTS DROPPED]", None)],
)
def test_lost_events_make_the_state_unknown(loss: str, count: int | None) -> None:
    result = imported("".join(NAPS[:3]) + f"CPU:0 {loss}\n" + NAPS[3])
    assert idle(result) == {"state1": 10 * MS, "active": 3 * MS, "unknown": 7 * MS}
    assert result.summary()["lost_samples"] == count
    assert "trace-gaps" in result.notes()


def test_an_overwritten_ring_says_when_all_cpus_have_begun() -> None:
    result = imported(TRACE.replace("4/4", "5/90") + state(15, 0, cpu=1))
    assert idle(result, 1) == {"unknown": 15 * MS, "state0": 5 * MS}
    assert "--time 0.015000:0.020000" in result.notes()["trace-overwritten"]


def test_unreadable_lines_are_counted() -> None:
    result = imported(TRACE + "what?\n" + "\0" * 100_000 + "\n" + line(20, "cpu_idle: state=4"))
    assert "3 lines" in result.notes()["unreadable-lines"]
    assert "line 8" in result.notes()["unreadable-lines"]
    assert idle(result) == RESIDENCY


def test_text_that_is_cut_off_says_so() -> None:
    assert "trace-cut-off" in imported(TRACE[:-20]).notes()
    page = PAGE.format(viewer="", decoy="", trace=TRACE)
    assert "trace-cut-off" in imported(page[: page.index(NAPS[3])]).notes()


def long_trace(events: int) -> str:
    return "".join(state(ms, EXIT if ms % 2 else 0) for ms in range(events))


def test_events_far_out_of_order_are_left_out() -> None:
    result = imported(long_trace(5001) + state(1, 2))
    assert idle(result) == {"state0": 2500 * MS, "active": 2500 * MS}
    assert "out-of-order" in result.notes()


# Binary files.

COMMON = [
    ("unsigned short common_type", 2),
    ("unsigned char common_flags", 1),
    ("unsigned char common_preempt_count", 1),
    ("int common_pid", 4),
]
IDLE, TIMER, IPI = 1, 2, 3
FUNCTION, STRING = 0xC0001000, 0xC0002000
Event = tuple[int, int, tuple[int, ...]]  # microseconds since the last, id, fields
BINARY_NAPS: list[Event] = [
    (0, IDLE, (1, 0)),
    (9990, TIMER, (0x1234, FUNCTION)),
    (10, IDLE, (EXIT, 0)),
    (3000, IDLE, (0, 0)),
    (6990, IPI, (STRING,)),
    (10, IDLE, (EXIT, 0)),
]


def layout(fields: Sequence[tuple[str, int]], offset: int = 0) -> str:
    text = ""
    for declaration, size in fields:
        text += f"\tfield:{declaration};\toffset:{offset};\tsize:{size};\tsigned:0;\n"
        offset += size
    return text


def dat_file(
    *pages: Sequence[Event],
    word: int = 8,
    order: str = "<",
    clock: str = "local",
    lost: int = 0,
    now: str = "101.000000",
) -> bytes:
    """A format 6 file of one CPU; see trace-cmd.dat.v6(5). `lost` comes before the last page."""
    long = "Q" if word == 8 else "I"

    def pack(codes: str, *values: int) -> bytes:
        return struct.pack(order + codes, *values)

    def sized(code: str, text: str) -> bytes:
        return pack(code, len(text)) + text.encode()

    kinds = {
        IDLE: ("cpu_idle", "II", [("u32 state", 4), ("u32 cpu_id", 4)], '"%u", REC->state'),
        TIMER: (
            "hrtimer_expire_entry",
            long * 2,
            [("void * hrtimer", word), ("void * function", word)],
            '"%ps", REC->function',
        ),
        IPI: ("ipi_entry", long, [("const char * reason", word)], '"(%s)", REC->reason'),
    }
    page_fields = [("u64 timestamp", 8), ("local_t commit", word), ("char data", 4088 - word)]
    head = b"\x17\x08\x44tracing6\0" + pack("BBI", order == ">", word, 4096)
    head += b"header_page\0" + sized("Q", layout(page_fields)) + b"header_event\0" + sized("Q", "#")
    head += pack("II", 0, 1) + b"all\0" + pack("I", len(kinds))
    for number, (name, _, fields, text) in kinds.items():
        formats = f"{layout(COMMON)}\n{layout(fields, 8)}"
        head += sized("Q", f"name: {name}\nID: {number}\nformat:\n{formats}\nprint fmt: {text}\n")
    head += sized("I", f"{FUNCTION:x} t poll_fn\n{STRING:x} t next_fn\n")
    head += sized("I", f'0x{STRING:x} : "Function call interrupts"\n') + sized("Q", "1 init\n")
    head += pack("I", 1) + b"options  \0" + pack("H", 2) + sized("I", f"now ts: {now}\n\0")
    head += pack("HIH", 4, 0, 0) + b"flyrecord\0"
    head += pack("QQ", 4096, 4096 * len(pages)) + sized("Q", f"[{clock}] other\n")

    data, now_ns = head.ljust(4096, b"\0"), 10**11
    for events in pages:
        body, start_ns = b"", now_ns
        for delta_us, number, values in events:
            record = pack("HBBi" + kinds[number][1], number, 0, 0, 0, *values)
            words, delta_ns = len(record) // 4, delta_us * 1000
            body += pack("I", delta_ns << 5 | words if order == "<" else words << 27 | delta_ns)
            body += record
            now_ns += delta_ns
        missed = lost if events is pages[-1] else 0
        commit = len(body) | (3 << 30 if missed else 0)
        data += (pack("Q" + long, start_ns, commit) + body + pack(long, missed)).ljust(4096, b"\0")
    return data


@pytest.mark.parametrize(("word", "order"), [(8, "<"), (4, "<"), (8, ">"), (4, ">")])
def test_binary_traces_name_functions_and_strings(word: int, order: str) -> None:
    result = imported(dat_file(BINARY_NAPS, word=word, order=order))
    assert idle(result) == RESIDENCY
    found = dict(causes(result))
    assert "poll_fn" in found["timer"]
    # libtraceevent reads a string's address in the host's byte order.
    assert "Function call" in found["ipi"] or order == ">"


def test_missed_events_in_a_binary_trace() -> None:
    result = imported(dat_file(BINARY_NAPS[:4], BINARY_NAPS[4:], lost=7))
    assert idle(result) == {"state1": 10 * MS, "active": 3 * MS, "unknown": 7 * MS}
    assert result.summary()["lost_samples"] == 7
    assert "trace-overwritten" in imported(dat_file(BINARY_NAPS, lost=7)).notes()


def test_a_strange_clock_gets_a_note() -> None:
    assert "trace-clock" in imported(dat_file(BINARY_NAPS, clock="sundial")).notes()


@pytest.mark.parametrize("seed", range(4))
def test_damage_never_crashes(seed: int) -> None:
    chance, whole = random.Random(seed), dat_file(BINARY_NAPS)
    used = [i for i in range(10, len(whole)) if any(whole[i - 4 : i + 1])]
    for _ in range(20):
        data = bytearray(whole)
        for at in chance.sample(used, 3):
            data[at] = chance.randrange(256)
        Path("input").write_bytes(data)
        finished = wattline("import", "input", "-o", "out.wlp")
        assert finished.returncode in (0, 1)
        assert (finished.stdout, len(finished.stderr.splitlines())) == ("", 1)


# The command.


def files_here() -> set[str]:
    return {path.name for path in Path().iterdir()}


BAD_FILES = {
    "empty": (b"", "is empty"),
    "prose": (b"Dear reader: hello.\n", "not a kind of file"),
    "noise": (random.Random(1).randbytes(100_000), "not a kind of file"),
    "gzip": (b"\x1f\x8b\x08\0", "gunzip"),
    "header": (HEADER.encode(), "no trace events"),
    "page": (b"<html><body>hello</body></html>\n", "no systrace events"),
    "ticks": (b"<idle>-0 [000] d..2 123456789: cpu_idle: state=1 cpu_id=0\n", "not in seconds"),
    "tsc": (dat_file(BINARY_NAPS, clock="x86-tsc"), "x86-tsc"),
    "misnamed-tsc": (dat_file(BINARY_NAPS, now="101000000000"), "x86-tsc"),
    "cut-head": (dat_file(BINARY_NAPS)[:300], "cut off"),
    "cut-data": (dat_file(BINARY_NAPS)[:4150], "cut off"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_refused_and_changes_nothing(kind: str) -> None:
    content, message = BAD_FILES[kind]
    Path("input").write_bytes(content)
    Path("old.wlp").write_text("precious")
    for flags in [[], ["-o", "new.wlp"], ["-o", "old.wlp"]]:
        assert_refused(wattline("import", "input", *flags), 1, "input", message)
    assert files_here() == {"input", "old.wlp"}
    assert Path("old.wlp").read_text() == "precious"


def test_what_is_no_trace_file_is_refused() -> None:
    os.mkfifo("fifo")
    assert_refused(wattline("import", imported(TRACE).path), 1, "wattline report")
    assert_refused(wattline("import", "fifo"), 1, "pipe")
    assert_refused(wattline("import", "."), 1, "folder")
    assert_refused(wattline("import", "absent"), 1, "No such file")
    assert_refused(wattline("import"), 2, "one file")
    assert_refused(wattline("import", "input", "-o", "/dev/full"), 1, "No space")


def test_the_input_is_never_overwritten() -> None:
    Path("trace").write_text(TRACE)
    Path("link").symlink_to("trace")
    for output in ["trace", "link"]:
        assert_refused(wattline("import", "trace", "-o", output), 2, "-o")
    assert Path("trace").read_text() == TRACE


def test_results_are_numbered_and_the_next_command_works() -> None:
    Path("trace").write_text(TRACE)
    for name in ["r000-import.wlp", "r001-import.wlp"]:
        (message,) = wattline("import", "trace").stderr.splitlines()
        assert "4 events" in message
        assert message.endswith(name)
        output_of(WATTLINE, *message.partition("next: wattline ")[2].split())


def test_an_interrupt_leaves_no_file() -> None:
    with Path("trace").open("w") as trace:
        trace.write(TRACE)
        trace.truncate(1 << 40)  # a hole, which takes no space and minutes to read
    with background(WATTLINE, "import", "trace", "-o", "out.wlp") as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        wait_until(
            lambda: children.read_text() if children.exists() else Path("out.wlp").exists(),
            "the import to start",
        )
        process.send_signal(signal.SIGTERM)
        assert "interrupted" in process.communicate()[1]
    assert files_here() == {"trace"}
