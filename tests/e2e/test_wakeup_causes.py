"""How a wake-up's cause is chosen, on traces in which the order of events is ours to set."""

import pytest

from tests.e2e.support import WATTLINE, Result, output_of

SLEEP = "cpu_idle: state=1 cpu_id=0"
WAKE = "cpu_idle: state=4294967295 cpu_id=0"
TIMER_IRQ = "local_timer_entry: vector=236"
DISK = "irq_handler_entry: irq=30 name=nvme0q1"
IPI = "reschedule_entry: vector=253"
WAKE_APP = "sched_waking: comm=app pid=7 prio=120 target_cpu=000"
RUN_APP = (
    "sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> "
    "next_comm=app next_pid=7 next_prio=120"
)
WORK = "workqueue_queue_work: work struct=0a function=vmstat_update workqueue=mm req_cpu=0 cpu=0"
SENDER = ("sender-9", 1, "d..2", WAKE_APP)
FLAG = ("sender-9", 1, "d..2", "sched_wake_idle_without_ipi: cpu=0")


def hrtimer(callback):
    return f"hrtimer_expire_entry: hrtimer=00000000b function={callback} now=1"


def wheel(callback):
    return f"timer_expire_entry: timer=00000000c function={callback} now=1 baseclk=1"


TICK = hrtimer("tick_nohz_handler")


def imported(folder, events, step_us=10):
    """A plain text is an event in an interrupt of the idle CPU 0."""
    lines = ["# tracer: nop"]
    for number, event in enumerate(events):
        task, cpu, flags, text = ("<idle>-0", 0, "d.h1", event) if isinstance(event, str) else event
        lines.append(f"{task:>16} [{cpu:03}] {flags} {100 + number * step_us / 1e6:.6f}: {text}")
    (folder / "trace.txt").write_text("\n".join(lines) + "\n")
    output_of(WATTLINE, "import", folder / "trace.txt", "-o", folder / "trace.wlp")
    return Result(folder / "trace.wlp")


CASES = {
    "interrupt before the exit": ([DISK, WAKE], ("irq", "nvme0q1", None)),
    "interrupt after the exit": ([WAKE, DISK], ("irq", "nvme0q1", None)),
    "only the first interrupt": ([DISK, WAKE, TIMER_IRQ, TICK], ("irq", "nvme0q1", None)),
    "a later interrupt's timer": ([IPI, WAKE, TIMER_IRQ, TICK], ("ipi", "reschedule", None)),
    "the tick": ([TIMER_IRQ, TICK, WAKE], ("timer", "tick_nohz_handler", None)),
    "a timer of the wheel": (
        [TIMER_IRQ, TICK, wheel("tcp_write_timer"), WAKE],
        ("timer", "tcp_write_timer", None),
    ),
    "delayed work": (
        [TIMER_IRQ, TICK, wheel("delayed_work_timer_fn"), WORK, WAKE],
        ("workqueue", "vmstat_update", None),
    ),
    "a timer armed earlier": (
        [TIMER_IRQ, hrtimer("hrtimer_wakeup"), WAKE_APP, WAKE, RUN_APP],
        ("timer", "sleep or timeout", "app"),
    ),
    "arm's timer": (
        [WAKE, "irq_handler_entry: irq=11 name=arch_timer", hrtimer("watchdog_timer_fn")],
        ("timer", "watchdog_timer_fn", None),
    ),
    "a sender, by IPI": ([SENDER, IPI, WAKE, RUN_APP], ("scheduler", "wakes app", "sender")),
    "a sender, with no interrupt": ([SENDER, WAKE, RUN_APP], ("scheduler", "wakes app", "sender")),
    "another CPU's interrupt": (
        [("<idle>-0", 1, "d.h1", DISK), ("<idle>-0", 1, "d.h2", WAKE_APP), IPI, WAKE, RUN_APP],
        ("irq", "nvme0q1", None),
    ),
    "a flag, then an interrupt": (
        [SENDER, FLAG, WAKE, TIMER_IRQ, TICK, RUN_APP],
        ("scheduler", "wakes app", "sender"),
    ),
    "no clue": ([WAKE], ("unknown", None, None)),
}


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_the_cause(tmp_path, events, expected):
    rows = imported(tmp_path, [SLEEP, *events, SLEEP]).rows("wakeups")
    causes = [(row["cause"], row["source"], row["process"]) for row in rows if row["wakeups"]]
    assert causes == [expected]
    assert sum(row["wakeups"] for row in rows) == 1


@pytest.mark.parametrize(("step_us", "lost_s"), [(100, 0.0003), (10_000, 0.012)])
def test_sleep_lost_is_the_time_awake_and_the_start_of_the_next_sleep(tmp_path, step_us, lost_s):
    result = imported(tmp_path, [SLEEP, DISK, WAKE, SLEEP, IPI, WAKE], step_us)
    (disk,) = result.rows("wakeups", "--filter", "cause=irq")
    assert disk["sleep_lost_s"] == pytest.approx(lost_s)
