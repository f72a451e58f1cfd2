"""The static collector on arm64, and what the host makes of its results."""

import pytest

from tests.e2e.support import INCOMPLETE, line_of, output_of
from tests.lab.support import Lab


def test_doctor_and_list_work(lab: Lab) -> None:
    capabilities = {row["capability"]: row for row in lab.tables("doctor.json")["capabilities"]}
    assert capabilities["hardware-counters"]["available"]
    assert "energy" in [row["analysis"] for row in lab.tables("analyses.json")["analyses"]]


def test_the_summary_is_printed_on_the_device(lab: Lab) -> None:
    assert "burn" in lab.text("cycles.log")


@pytest.mark.parametrize("sampler", ["cycles", "cpu-clock"])
def test_cycles_are_sampled_unless_a_knob_says_otherwise(lab: Lab, sampler: str) -> None:
    summary = lab.result(sampler).summary()
    assert (summary["arch"], summary["sampler"]) == ("aarch64", sampler)
    assert summary["cpu_s"] > 0.45
    assert lab.result(sampler).hottest_stack()[-1] == "burn"


def test_the_guest_really_signs_return_addresses(lab: Lab) -> None:
    assert "paca" in lab.text("cpuinfo").split()
    for program in ["spin-signed", "spin-debug-frame"]:
        rules = output_of("readelf", "--debug-dump=frames", lab.folder / "bin" / program)
        assert "negate_ra_state" in rules


@pytest.mark.parametrize("name", ["cycles", "static", "signed", "debug-frame"])
def test_stacks_reach_the_entry_point(lab: Lab, name: str) -> None:
    stack = lab.result(name).hottest_stack()
    assert (stack[0], *stack[-3:]) == ("_start", "main", "outer", "burn")


@pytest.mark.parametrize(
    "name", ["leaf", "plt", "tail-call", "vdso", "qsort", "kernel", "handlers", "interrupted"]
)
def test_stacks_are_complete(lab: Lab, name: str) -> None:
    # Start-up is a few percent here, and faults on new stack pages leave nothing to copy.
    assert lab.result(name).summary()["complete_stacks_pct"] >= 95


def test_a_leaf_gets_its_caller_from_the_link_register(lab: Lab) -> None:
    assert lab.result("leaf").hottest_stack()[-3:] == ("main", "call_leaf", "leaf")


def test_plt_stubs_are_named_and_unwound(lab: Lab) -> None:
    # Now and then the emulator takes no interrupt in a stub for a whole run, so two runs count.
    callers = {"plt": "call_through_plt", "tail-call": "tail_call"}
    found = {name: lab.result(name).stacks("--filter", "function=abs@plt") for name in callers}
    assert any(found.values())
    for name, stacks in found.items():
        assert {stack[-3:] for stack in stacks} <= {("main", callers[name], "abs@plt")}


def test_the_lazy_binder_is_unwound(lab: Lab) -> None:
    stacks = lab.result("lazy-binding").stacks("--filter", "module=ld-linux*")
    whole_s = sum(cpu_s for stack, cpu_s in stacks.items() if stack[0] != INCOMPLETE)
    assert any("tail_call" in stack for stack in stacks)
    assert whole_s > 0.85 * sum(stacks.values())


def test_the_vdso_is_named_and_unwound(lab: Lab) -> None:
    result = lab.result("vdso")
    assert all("main" in stack for stack in result.stacks("--filter", "module=[vdso]"))
    stack = result.hottest_stack("--filter", "module=[vdso]")
    assert (*stack[-4:-2], stack[-1]) == ("main", "read_clock", "__kernel_clock_gettime")


def test_kernel_functions_are_named(lab: Lab) -> None:
    stack = lab.result("kernel").hottest_stack()
    assert stack.index("read_random_bytes") < stack.index("vfs_read")


def test_stacks_pass_through_nested_signal_handlers(lab: Lab) -> None:
    ours = ["main", "outer_handler", "inner_handler", "burn"]
    assert [name for name in lab.result("handlers").hottest_stack() if name in ours] == ours


def test_an_interrupted_leaf_keeps_its_caller(lab: Lab) -> None:
    stack = lab.result("interrupted").hottest_stack("--filter", "function=burn")
    assert stack[-5:] == ("call_leaf", "leaf", "__kernel_rt_sigreturn", "on_alarm", "burn")


def test_threads_are_unwound_to_their_entry(lab: Lab) -> None:
    result = lab.result("threads")
    for thread in ["first", "second"]:
        assert result.hottest_stack("--filter", f"thread={thread}")[-2:] == ("work", "burn")
    assert result.summary()["complete_stacks_pct"] >= 95


def test_the_host_adds_source(lab: Lab) -> None:
    lines = lab.result("cycles").rows("source", *lab.symbols)
    hottest = max(lines, key=lambda row: row["self_s"] or 0)
    assert abs(hottest["line"] - line_of("burn.h", "the hot line")) <= 1
    assert any("the hot line" in row["text"] for row in lines)


def test_the_host_disassembles_without_the_program(lab: Lab) -> None:
    assert "ret" in [row["text"] for row in lab.result("cycles").rows("asm")]


def test_the_host_adds_lines_to_the_assembly(lab: Lab) -> None:
    rows = lab.result("cycles").rows("asm", *lab.symbols)
    lines = {row["line"] for row in rows if row["text"].startswith("umulh")}
    assert lines == {line_of("burn.h", "the hot line")}


def test_a_program_at_the_same_path_needs_no_option(lab: Lab) -> None:
    result = lab.result("inlined")
    assert len(result.hottest_stack()) > len(result.hottest_stack("--no-inline"))
