"""Under Yama, a running JVM is asked for its consent. fake_yama.c plays the kernel's part."""

import contextlib
import os
import signal
import socket
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.e2e.runtimes import JAVA, JDKS, compile_java
from tests.e2e.support import (
    WATTLINE,
    Result,
    Word,
    background,
    build,
    needs_root,
    output_of,
    wait_until,
)

DENIED = "jvm-denied"
NO_COUNTERS = "-XX:-UsePerfData"
NO_ATTACH = "-XX:+DisableAttachMechanism"


@dataclass(frozen=True)
class Jvm:
    process: subprocess.Popen[str]
    pid: int

    def echo(self, line: str) -> None:
        """Fails if the JVM is dead, or has printed anything else, such as a thread dump."""
        print(line, file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == f"{line}\n"

    def file(self, name: str) -> Path:
        """One of the files in its /tmp that are named after its pid."""
        return Path(f"/proc/{self.pid}/root/tmp/{name}{self.pid}")

    def leftovers(self, folder: str = "tmp") -> list[str]:
        names = [f".attach_pid{self.pid}", f".wattline-agent{self.pid}.so"]
        roots = [Path("/", folder), Path(f"/proc/{self.pid}/root", folder)]
        return [name for name in names if any((root / name).exists() for root in roots)]

    def proc(self, name: str) -> str:
        return Path(f"/proc/{self.pid}/{name}").read_text()

    def assert_untouched(self) -> None:
        self.echo("alive")
        assert not self.file(".java_pid").exists()
        assert self.leftovers() == []


@dataclass(frozen=True)
class Yama:
    folder: Path
    programs: Path

    @property
    def prefix(self) -> list[str]:
        return ["env", f"LD_PRELOAD={self.programs}/fake_yama", f"FAKE_YAMA={self.folder}"]

    def java(self, *options: Word, java: Path = JAVA) -> list[Word]:
        return [*self.prefix, java, *options, "-cp", self.programs, "Echo"]

    @contextlib.contextmanager
    def jvm(self, *options: Word, java: Path = JAVA, under: Sequence[Word] = ()) -> Iterator[Jvm]:
        with background(*under, *self.java(*options, java=java)) as process:
            assert process.stdout.readline() == "ready\n"
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
            jvm = Jvm(process, int(children or process.pid))
            yield jvm
            process.stdin.close()
            assert process.wait() == 0
            assert process.stdout.read() == ""

    def record_command(self, pid: int, name: str, *flags: Word) -> list[Word]:
        return [*self.prefix, WATTLINE, "record", "-o", self.folder / name, "-p", pid, *flags]

    def record(self, jvm: Jvm, *flags: Word, seconds: float = 0.2) -> Result:
        (self.folder / "out.wlp").unlink(missing_ok=True)
        output_of(*self.record_command(jvm.pid, "out.wlp", "-d", seconds, *flags))
        return Result(self.folder / "out.wlp")

    def assert_names_methods(self, jvm: Jvm) -> None:
        jvm.echo("spin")
        with background(*self.record_command(jvm.pid, "spin.wlp")) as recorder:
            wait_for_spin(Result(self.folder / "spin.wlp"), recorder)


def wait_for_spin(result: Result, recorder: subprocess.Popen[str]) -> None:
    result.wait_for("cpu_s", 0.05)
    wait_until(lambda: "Echo.spin" in result.functions() or DENIED in result.notes(), "names")
    recorder.send_signal(signal.SIGINT)
    assert recorder.wait() == 0
    assert result.notes().get(DENIED) is None
    assert "Echo.spin" in result.functions()


@pytest.fixture(scope="module")
def programs(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = compile_java(tmp_path_factory.mktemp("attach"), "Echo.java")
    build(folder, "fake_yama.c", "-shared", "-fPIC")
    return folder


@pytest.fixture
def yama(tmp_path: Path, programs: Path) -> Yama:
    (tmp_path / "scope").write_text("1\n")
    return Yama(tmp_path, programs)


@pytest.mark.parametrize("version", JDKS)
def test_a_jvm_consents_to_this_recorder_alone(yama: Yama, version: int) -> None:
    with yama.jvm(java=JDKS[version] / "bin/java") as jvm:
        jvm.echo("spin")
        with background(*yama.record_command(jvm.pid, "out.wlp")) as recorder:
            wait_for_spin(Result(yama.folder / "out.wlp"), recorder)
        assert (yama.folder / "reader").read_text() == str(recorder.pid)
        assert jvm.leftovers() == []


@pytest.mark.parametrize(("version", "times"), [(11, 5), (17, 100), (21, 5)])
def test_many_attaches_leave_nothing_behind(yama: Yama, version: int, times: int) -> None:
    def holdings() -> tuple[int, int]:
        sockets = [fd for fd in Path(f"/proc/{jvm.pid}/fd").iterdir() if fd.is_socket()]
        return jvm.proc("maps").count("wattline-agent"), len(sockets)

    with yama.jvm(java=JDKS[version] / "bin/java") as jvm:
        readers, counts = set(), []
        for _ in range(times):
            yama.record(jvm, seconds=0.01)
            readers.add((yama.folder / "reader").read_text())
            jvm.echo("alive")
            counts.append(holdings())
        assert len(readers) == times
        wait_until(lambda: holdings() == min(counts), "the last connection to close")
        assert " rwxp " not in next(row for row in jvm.proc("maps").split("\n") if "[stack]" in row)
        assert jvm.leftovers() == []


def test_recorders_that_start_together_all_get_consent(yama: Yama) -> None:
    names = ["first.wlp", "second.wlp", "third.wlp"]
    with yama.jvm() as jvm, contextlib.ExitStack() as stack:
        jvm.echo("spin")
        recorders = [
            stack.enter_context(background(*yama.record_command(jvm.pid, n))) for n in names
        ]
        for name, recorder in zip(names, recorders, strict=True):
            wait_for_spin(Result(yama.folder / name), recorder)


@pytest.mark.parametrize("option", ["-Xrs", NO_COUNTERS])
def test_options_that_still_allow_attaching(yama: Yama, option: str) -> None:
    with yama.jvm(option) as jvm:
        yama.assert_names_methods(jvm)


def test_a_jvm_that_starts_during_the_recording_is_asked_when_it_is_ready(yama: Yama) -> None:
    result = Result(yama.folder / "out.wlp")
    with (
        background("sh", "-c", 'read go && "$@"', "sh", *yama.java()) as shell,
        background(*yama.record_command(shell.pid, "out.wlp")) as recorder,
    ):
        result.wait_for("elapsed_s", 0.01)
        print("go\nspin", file=shell.stdin, flush=True)
        wait_for_spin(result, recorder)
        assert shell.communicate()[0] == "ready\nspin\n"


def test_a_socket_that_was_cleaned_away_is_opened_again(yama: Yama) -> None:
    with yama.jvm("-XX:+StartAttachListener") as jvm:
        wait_until(jvm.file(".java_pid").exists, "the socket")
        jvm.file(".java_pid").unlink()
        yama.assert_names_methods(jvm)


def test_no_signal_goes_to_a_jvm_that_it_would_end(yama: Yama) -> None:
    with yama.jvm("-Xrs") as jvm:
        wait_until(jvm.file(".java_pid").exists, "the socket")
        jvm.file(".java_pid").unlink()
        assert "-Xrs" in yama.record(jvm).notes()[DENIED]
        jvm.assert_untouched()


@pytest.mark.parametrize("version", JDKS)
def test_disabled_attaching_gives_a_native_profile_and_no_dump(yama: Yama, version: int) -> None:
    (yama.folder / "options").write_text(NO_ATTACH)  # so that only the counters can tell
    with yama.jvm("@options", java=JDKS[version] / "bin/java") as jvm:
        jvm.echo("spin")
        result = yama.record(jvm, seconds=0.5)
        assert NO_ATTACH in result.notes()[DENIED]
        assert "Let wattline start the JVM" in result.notes()[DENIED]
        assert result.summary()["cpu_s"] > 0
        jvm.assert_untouched()


@pytest.mark.parametrize(
    ("options", "under", "cause"),
    [
        ([NO_ATTACH], [], NO_ATTACH),
        ([], ["env", f"JAVA_TOOL_OPTIONS={NO_ATTACH}"], NO_ATTACH),
        (["@options"], [], "hsperfdata"),
    ],
)
def test_without_counters_the_options_tell(
    yama: Yama, options: list[str], under: list[str], cause: str
) -> None:
    (yama.folder / "options").write_text(NO_ATTACH)
    with yama.jvm(NO_COUNTERS, *options, under=under) as jvm:
        assert cause in yama.record(jvm).notes()[DENIED]
        jvm.assert_untouched()


@pytest.mark.parametrize("version", JDKS)
def test_a_jvm_that_takes_no_agents_is_quoted(yama: Yama, version: int) -> None:
    with yama.jvm("-XX:-EnableDynamicAgentLoading", java=JDKS[version] / "bin/java") as jvm:
        assert "-XX:+EnableDynamicAgentLoading" in yama.record(jvm).notes()[DENIED]
        assert jvm.leftovers() == []


@pytest.mark.parametrize(
    ("scope", "flags", "cause"),
    [
        (0, [], "CAP_SYS_PTRACE"),
        (1, ["-k", "jit-flags=off"], "jit-flags"),
        (2, [], "ptrace_scope is 2"),
        (3, [], "ptrace_scope is 3"),
    ],
)
def test_the_jvm_is_not_asked_in_vain_or_against_orders(
    yama: Yama, scope: int, flags: list[str], cause: str
) -> None:
    (yama.folder / "scope").write_text(f"{scope}\n")
    with yama.jvm() as jvm:
        assert cause in yama.record(jvm, *flags).notes()[DENIED]
        jvm.assert_untouched()


def test_a_stopped_jvm_is_left_alone(yama: Yama) -> None:
    with yama.jvm() as jvm:
        os.kill(jvm.pid, signal.SIGSTOP)
        wait_until(lambda: "(stopped)" in jvm.proc("status"), "the JVM to stop")
        assert "it is stopped" in yama.record(jvm).notes()[DENIED]
        os.kill(jvm.pid, signal.SIGCONT)
        jvm.assert_untouched()


def test_a_jvm_that_stops_midway_can_finish_later(yama: Yama) -> None:
    with yama.jvm(under=["env", "ON_CONSENT=stop"]) as jvm:
        assert "did not answer" in yama.record(jvm).notes()[DENIED]
        assert jvm.leftovers() == [f".wattline-agent{jvm.pid}.so"]
        os.kill(jvm.pid, signal.SIGCONT)
        yama.assert_names_methods(jvm)
        assert jvm.leftovers() == []


def test_the_recording_goes_on_while_a_slow_jvm_is_asked(yama: Yama) -> None:
    with yama.jvm(under=["env", "ON_CONSENT=dawdle"]) as jvm:
        yama.assert_names_methods(jvm)
    result = Result(yama.folder / "spin.wlp")
    assert "jvm-consent-late" in result.notes()
    assert "[anonymous]" in result.by("module")
    assert result.summary()["lost_samples"] == 0


def test_a_jvm_that_exits_midway_gives_a_note(yama: Yama) -> None:
    with yama.jvm(NO_COUNTERS, under=["env", "ON_CONSENT=exit"]) as jvm:
        assert "exited" in yama.record(jvm).notes()[DENIED]
        assert jvm.leftovers() == []
        Path(f"/tmp/.java_pid{jvm.pid}").unlink()


def test_a_socket_of_another_process_is_told_nothing(yama: Yama) -> None:
    with yama.jvm() as jvm, socket.socket(socket.AF_UNIX) as stranger:
        stranger.bind(str(jvm.file(".java_pid")))
        stranger.listen()
        assert "cannot be used" in yama.record(jvm).notes()[DENIED]
        with stranger.accept()[0] as connection:
            assert connection.recv(100) == b""
        jvm.file(".java_pid").unlink()
        jvm.assert_untouched()


def with_own_mounts(yama: Yama, mounts: dict[str, str]) -> list[Word]:
    """Runs a command with empty folders in these places. The tests' own files stay in sight."""
    kept = [yama.folder, yama.programs, JDKS[11]]
    script = "exec 7<$1 8<$2 9<$3; "
    script += "".join(f"mount -t tmpfs -o {how} none {path}; " for path, how in mounts.items())
    script += "for fd in 7 8 9; do mkdir -p $1; mount -c --bind /proc/self/fd/$fd $1; shift; done; "
    script += 'exec "$@"'
    return ["unshare", "--mount", "sh", "-ec", script, "sh", *kept]


@needs_root
@pytest.mark.parametrize("tmp", ["exec", "noexec", "mode=777"])
def test_a_jvm_with_a_tmp_of_its_own(yama: Yama, tmp: str) -> None:
    mounts = {"/tmp": tmp, "/run": "exec", "/var/tmp": "exec"}
    with yama.jvm(java=JDKS[11] / "bin/java", under=with_own_mounts(yama, mounts)) as jvm:
        yama.assert_names_methods(jvm)
        folder = "tmp" if tmp == "exec" else "var/tmp"
        assert f" /{folder}/.wattline-agent" in jvm.proc("maps")  # JDK 11 never unloads it
        assert jvm.leftovers() == jvm.leftovers("var/tmp") == []


@needs_root
def test_no_folder_for_the_agent(yama: Yama, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", "/var/tmp")
    mounts = dict.fromkeys(["/tmp", "/run", "/var/tmp"], "noexec")
    with yama.jvm(under=with_own_mounts(yama, mounts)) as jvm:
        assert "can hold code" in yama.record(jvm).notes()[DENIED]
        assert jvm.leftovers() == []


@needs_root
@pytest.mark.parametrize(
    ("under", "cause"),
    [
        (["unshare", "--pid", "--fork", "--mount-proc"], "pid namespace"),
        (["setpriv", "--regid=65534", "--clear-groups"], "another user or group"),
    ],
)
def test_a_jvm_that_cannot_consent_is_left_alone(yama: Yama, under: list[str], cause: str) -> None:
    with yama.jvm(NO_COUNTERS, under=under) as jvm:
        assert cause in yama.record(jvm).notes()[DENIED]
        jvm.assert_untouched()
        assert not (yama.folder / "reader").exists()
