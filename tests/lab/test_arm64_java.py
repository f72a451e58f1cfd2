"""Debian's JRE on arm64, and under a kernel that has Yama."""

from itertools import pairwise

import pytest

from tests.e2e.support import INCOMPLETE
from tests.lab.support import Lab

KINDS = ["Recursion", "Interfaces", "Math", "Natives", "StackArguments", "Exceptions"]
# Every call from one method of Calls.java to another.
CALLS = {
    ("main", "round"),
    *(("round", f"via{kind}") for kind in KINDS),
    ("viaRecursion", "viaRecursion"),
    ("viaStackArguments", "many"),
    ("viaExceptions", "fail"),
}


def own_methods(stack: tuple[str, ...]) -> list[str]:
    methods = [name.removeprefix("Calls.") for name in stack if name.startswith("Calls.")]
    return [name for name in methods if not name.startswith(("lambda", "<clinit>"))]


@pytest.mark.parametrize("kind", ["compiled", "interpreted"])
def test_stacks_are_whole_and_skip_no_method(lab: Lab, kind: str) -> None:
    result = lab.result(f"java-{kind}")
    stacks = {stack: s for stack, s in result.stacks().items() if own_methods(stack)}

    def is_right(stack: tuple[str, ...]) -> bool:
        methods = own_methods(stack)
        return stack[0] != INCOMPLETE and methods[0] == "main" and set(pairwise(methods)) <= CALLS

    assert sum(s for stack, s in stacks.items() if is_right(stack)) > 0.99 * sum(stacks.values())
    assert {f"Calls.via{name}" for name in KINDS} <= set(result.functions())
    assert "Calls.viaRecursion" in result.functions("--filter", f"kind={kind}")
    assert result.summary()["complete_stacks_pct"] >= 95


def test_yama_denies_until_the_jvm_consents(lab: Lab) -> None:
    assert "ptrace_scope at 1" in lab.result("yama-unasked").notes()["jvm-denied"]
    assert "Echo.spin" not in lab.result("yama-unasked").functions()
    assert "jvm-denied" not in lab.result("yama").notes()
    assert "Echo.spin" in lab.result("yama").functions()
    assert lab.text("yama.output") == "alive\n"
    assert lab.text("yama.leftovers") == ""
