"""Stacks through code that is hard to unwind."""

from pathlib import Path

import pytest

from tests.e2e.support import INCOMPLETE, build, record


@pytest.mark.parametrize(
    "flags", [[], ["-O0"], ["-static"], ["-no-pie"], ["-fuse-ld=lld"]], ids=" ".join
)
def test_stacks_reach_the_entry_point(tmp_path: Path, flags: list[str]) -> None:
    stack = record(tmp_path, build(tmp_path, "spin.c", *flags), 0.15).hottest_stack()
    assert (stack[0], *stack[-3:]) == ("_start", "main", "outer", "burn")


@pytest.mark.parametrize("flags", [[], ["-Wl,-z,now"], ["-fuse-ld=lld"]], ids=" ".join)
def test_plt_stubs_are_named_and_unwound(tmp_path: Path, flags: list[str]) -> None:
    program = build(tmp_path, "library_calls.c", "-fno-builtin", *flags)
    result = record(tmp_path, program, "plt", 0.4)
    stacks = result.stacks("--filter", "function=abs@plt")
    assert {stack[-3:] for stack in stacks} == {("main", "call_through_plt", "abs@plt")}


def test_the_vdso_is_unwound(tmp_path: Path) -> None:
    result = record(tmp_path, build(tmp_path, "library_calls.c"), "vdso", 0.3)
    assert result.by("module")["[vdso]"]["self_pct"] > 20
    stacks = result.stacks("--filter", "module=[vdso]")
    assert all("main" in stack for stack in stacks)
    assert "read_clock" in result.hottest_stack("--filter", "module=[vdso]")


def test_stacks_pass_through_nested_signal_handlers(tmp_path: Path) -> None:
    result = record(tmp_path, build(tmp_path, "handlers.c"), "same-stack")
    ours = ["main", "outer_handler", "inner_handler", "burn"]
    assert [function for function in result.hottest_stack() if function in ours] == ours
    assert result.summary()["complete_stacks_pct"] >= 98


def test_no_frame_is_invented_on_an_alternate_stack(tmp_path: Path) -> None:
    program = build(tmp_path, "handlers.c")
    whole = record(tmp_path, program, "same-stack").hottest_stack()
    result = record(tmp_path, program, "other-stack")
    stack = result.hottest_stack()
    assert "outer_handler" in stack
    assert stack in [whole, (INCOMPLETE, *whole[1 - len(stack) :])]
    assert (result.summary()["complete_stacks_pct"] < 50) == (stack[0] == INCOMPLETE)


@pytest.mark.parametrize("used_bytes", [20000, 1])
def test_a_large_frame_is_unwound(tmp_path: Path, used_bytes: int) -> None:
    """A page that was never touched is not in memory, and the kernel's copy stops at it."""
    program = build(tmp_path, "spin.c", "-DFRAME_BYTES=20000", f"-DUSED_BYTES={used_bytes}")
    result = record(tmp_path, program, 0.4)
    assert result.hottest_stack()[-3:] == ("main", "outer", "burn")
    assert result.summary()["complete_stacks_pct"] >= 98


def test_a_frame_too_large_to_copy_is_marked_as_cut(tmp_path: Path) -> None:
    result = record(tmp_path, build(tmp_path, "spin.c", "-DFRAME_BYTES=200000"), 0.4)
    assert result.hottest_stack() == (INCOMPLETE, "outer", "burn")
    cut_pct = result.functions()[INCOMPLETE]["total_pct"]
    assert cut_pct > 90
    assert result.summary()["complete_stacks_pct"] == pytest.approx(100 - cut_pct, abs=3)
    assert "stack-size" in result.notes()["incomplete-stacks"]


def test_code_without_rules_is_not_passed_off_as_complete(tmp_path: Path) -> None:
    program = build(tmp_path, "spin.c", "-g0", "-fno-asynchronous-unwind-tables")
    result = record(tmp_path, program, 0.2)
    assert result.hottest_stack() == (INCOMPLETE, "burn")
    assert "incomplete-stacks" in result.notes()
