"""What root and a plain user each get."""

import json
from pathlib import Path

import pytest

from tests.e2e.support import (
    PARANOID,
    PATIENCE_S,
    PlainUser,
    Result,
    Word,
    about,
    assert_refused,
    background,
    build,
    needs_root,
    output_of,
    record,
    run,
)

HIDDEN = "[hidden kernel time]"

needs_hidden_kernel = pytest.mark.skipif(
    PARANOID < 2, reason="kernel.perf_event_paranoid lets every user see the kernel"
)


@needs_root
def test_root_sees_kernel_frames_under_the_users(tmp_path: Path) -> None:
    result = record(tmp_path, build(tmp_path, "library_calls.c"), "kernel", 0.4)
    assert result.by("module")["[kernel]"]["self_pct"] > 80
    assert result.functions()["read_random_bytes"]["total_pct"] > 90
    assert result.summary()["named_pct"] > 90


def test_a_plain_user_gets_stacks_and_names(plain_user: PlainUser) -> None:
    result = plain_user.record(build(plain_user.folder, "spin.c"), 0.4)
    assert result.hottest_stack()[-3:] == ("main", "outer", "burn")
    summary = result.summary()
    assert summary["cpu_s"] == about(0.4)
    assert summary["complete_stacks_pct"] >= 98


@needs_hidden_kernel
def test_hidden_kernel_time_is_still_counted(plain_user: PlainUser) -> None:
    result = plain_user.record(build(plain_user.folder, "library_calls.c"), "kernel", 0.5)
    assert result.summary()["cpu_s"] == about(0.5)
    assert set(result.functions("--filter", "module=[kernel]")) <= {HIDDEN}
    assert "perf_event_paranoid" in result.notes()["kernel-hidden"]
    if result.summary()["sampler"] == "cpu-clock":
        assert result.functions()[HIDDEN]["self_pct"] > 80


def test_two_recordings_fit_without_locked_memory(plain_user: PlainUser) -> None:
    program = build(plain_user.folder, "crowd.c")
    first, second = (Result(plain_user.folder / name) for name in ["first.wlp", "second.wlp"])

    def command(result: Result) -> list[Word]:
        return ["prlimit", "--memlock=0", *plain_user.record_command(result, "--", program, 1, 0.3)]

    with background(*command(first)) as earlier:
        assert earlier.stdout.readline() == "ready\n"
        output_of(*command(second))
        earlier.stdin.close()
        assert earlier.wait(PATIENCE_S) == 0
    for result in [first, second]:
        assert result.hottest_stack()[-1] == "burn"
        assert "ulimit -l" in result.notes()["small-buffers"]


@needs_root
def test_another_users_process_is_refused(plain_user: PlainUser, spin: Path) -> None:
    result = Result(plain_user.folder / "out.wlp")
    with background(spin, 600) as target:
        refusal = run(*plain_user.record_command(result, "-p", target.pid))
        assert_refused(refusal, 125, target.pid, "root")
        assert target.poll() is None
    assert not result.path.exists()


@needs_hidden_kernel
def test_the_whole_system_is_refused(plain_user: PlainUser) -> None:
    result = Result(plain_user.folder / "out.wlp")
    refusal = run(*plain_user.record_command(result, "--system", "--", "echo", "ran"))
    assert_refused(refusal, 125, "perf_event_paranoid")


def test_a_folder_that_is_not_writable_is_refused(plain_user: PlainUser) -> None:
    folder = plain_user.folder / "read-only"
    folder.mkdir(mode=0o555)
    refusal = run(*plain_user.record_command(Result(folder / "out.wlp"), "--", "echo", "ran"))
    assert_refused(refusal, 125, folder, "Permission denied", "-o")


@needs_hidden_kernel
def test_doctor_says_how_to_get_what_is_missing(plain_user: PlainUser) -> None:
    text = output_of(*plain_user.prefix, plain_user.wattline, "doctor", "--format", "json")
    rows = {row["capability"]: row for row in json.loads(text)["tables"]["capabilities"]}
    assert rows["tier"]["value"] in ["software", "basic", "microarchitecture", "all"]
    assert rows["sampling"]["available"] is True
    assert rows["kernel-frames"]["available"] is False
    assert all(row["reason"] and row["remedy"] for row in rows.values() if not row["available"])


def test_the_ends_of_short_threads_are_not_taken_for_kernel_time(plain_user):
    result = plain_user.record(
        build(plain_user.folder, "short_threads.c", "-DTHREAD_S=0.0018", "-DTHREADS=300")
    )
    run = result.summary()
    assert (run["hidden_kernel_s"] or 0) < run["unsampled_s"]
