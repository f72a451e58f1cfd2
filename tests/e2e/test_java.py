"""Java programs on real JVMs: names, lines, stacks, threads and collections."""

import json
import re
import shutil
import zipfile

import pytest

from tests.e2e.runtimes import JAVA, JDKS, compile_java
from tests.e2e.support import (
    INCOMPLETE,
    WATTLINE,
    Result,
    background,
    build,
    line_of,
    needs_root,
    output_of,
    record,
    record_timers,
    run,
)

each_jdk = pytest.mark.parametrize("jdk", JDKS)
APPROXIMATE = "jvm-lines-approximate"


def java(jdk):
    return JDKS[jdk] / "bin/java"


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    include = JDKS[17] / "include"
    build(folder, "java/tour.c", "-shared", "-fPIC", f"-I{include}", f"-I{include}/linux")
    names = ["Chain", "Churn", "Cpu", "Fib", "Poller", "Redefine", "Shares", "Tour"]
    return compile_java(folder, *(f"{name}.java" for name in names))


def record_output(result, *command, flags=()):
    return output_of(WATTLINE, "record", "-o", result.path, *flags, "--", *command)


def assert_shares(result, timed):
    functions = result.functions()
    total_s = sum(functions[name]["total_s"] for name in timed)
    shares = {name: 100 * functions[name]["total_s"] / total_s for name in timed}
    assert shares == pytest.approx(timed, abs=3)


def share_of_stacks(result, leaf, *callers):
    """Of the time in or under `leaf`, the part that has the callers above it in this order."""
    stacks = {stack: s for stack, s in result.stacks().items() if leaf in stack}

    def has_callers(stack):
        frames = iter(stack[: stack.index(leaf)])
        return stack[0] != INCOMPLETE and all(caller in frames for caller in callers)

    return sum(s for stack, s in stacks.items() if has_callers(stack)) / sum(stacks.values())


@pytest.fixture(scope="module", params=JDKS)
def shares(request, classes, tmp_path_factory):
    result = Result(tmp_path_factory.mktemp("shares") / "out.wlp")
    timed = record_output(result, java(request.param), "-cp", classes, "Shares", 2)
    return result, json.loads(timed)


def test_launched_shares_match_the_programs_own_timing(shares):
    result, timed = shares
    assert_shares(result, timed)
    assert result.summary()["complete_stacks_pct"] > 98
    assert APPROXIMATE not in result.notes()


def test_time_lands_on_the_line_that_calls_an_intrinsic(shares):
    result, _ = shares
    lines = {
        row["line"]: row["total_s"] for row in result.rows("source", "--function", "logarithms")
    }
    total_s = result.functions()["Shares.logarithms"]["total_s"]
    assert lines[line_of("java/Shares.java", "Math.log")] > 0.95 * total_s
    assert share_of_stacks(result, "libmLog", "Shares.main", "Shares.logarithms") > 0.98


def test_methods_have_class_file_and_kind(shares):
    result, _ = shares
    rows = result.rows("hotspots", "--by", "function,class,file,module,kind")
    found = {
        tuple(row[key] for key in ["function", "class", "file", "module", "kind"]) for row in rows
    }
    assert {
        ("Shares.main", "Shares", "Shares.java", "java.jit", "interpreted"),
        ("Shares.hashes", "Shares", "Shares.java", "java.jit", "compiled"),
        ("Shares.mix", "Shares", "Shares.java", "java.jit", "inlined"),
        ("libmLog", None, None, "java.jit", "stub"),
        ("start_thread", None, "nptl/pthread_create.c", "libc.so.6", "native"),
    } <= {(*row[:2], row[2] and row[2].removeprefix("./"), *row[3:]) for row in found}
    assert "java.lang.StringBuilder" in result.by("class")
    assert "java/lang/Integer.java" in result.by("file")


def test_asm_shows_compiled_code_with_its_lines(shares):
    result, _ = shares
    rows = result.rows("asm", "--function", "Shares.logarithms")
    roots = [row for row in rows if "sqrt" in (row["text"] or "")]
    assert line_of("java/Shares.java", "Math.log") in {row["line"] for row in roots}
    total_s = result.functions()["Shares.logarithms"]["total_s"]
    assert sum(row["total_s"] for row in rows if row["text"]) > 0.95 * total_s


@each_jdk
def test_attached_shares_match_and_lines_come_with_a_warning(jdk, classes, result):
    with background(java(jdk), "-cp", classes, "Shares", 2, "wait") as jvm:
        assert jvm.stdout.readline() == "ready\n"
        with background(WATTLINE, "record", "-p", jvm.pid, "-o", result.path) as recorder:
            result.wait_for("elapsed_s", 0.1)
            timed, _ = jvm.communicate("\n")
            assert recorder.wait() == 0
    assert_shares(result, json.loads(timed))
    assert share_of_stacks(result, "libmLog", "JavaMain", "call_stub", "Shares.main") > 0.98
    assert "DebugNonSafepoints" in result.notes()[APPROXIMATE]


def test_no_warning_if_the_jvm_already_had_exact_lines(classes, result):
    flags = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
    with background(JAVA, *flags, "-cp", classes, "Shares", 60, "wait") as jvm:
        print(file=jvm.stdin, flush=True)
        jvm.stdout.readline()
        output_of(WATTLINE, "record", "-p", jvm.pid, "-d", 0.5, "-o", result.path)
    assert "Shares.work" in result.functions()
    assert APPROXIMATE not in result.notes()


def test_a_second_recorder_warns_too(classes, result, tmp_path):
    second = Result(tmp_path / "second.wlp")
    with background(JAVA, "-cp", classes, "Shares", 60, "wait") as jvm:
        jvm.stdout.readline()
        with background(WATTLINE, "record", "-p", jvm.pid, "-o", result.path):
            result.wait_for("elapsed_s", 0.1)
            output_of(WATTLINE, "record", "-p", jvm.pid, "-d", 0.01, "-o", second.path)
    assert APPROXIMATE in second.notes()


def test_a_hundred_attaches_leave_the_jvm_as_it_was(classes, tmp_path):
    unlock = "-XX:+UnlockDiagnosticVMOptions"
    with background(JAVA, unlock, "-cp", classes, "Shares", 0.2, "wait") as jvm:
        jvm.stdout.readline()
        for count in range(100):
            output_of(WATTLINE, "record", "-p", jvm.pid, "-d", 0.01, "-o", tmp_path / f"{count}")
        flags = output_of(JDKS[17] / "bin/jcmd", jvm.pid, "VM.flags", "-all")
        assert re.search(r"DebugNonSafepoints += false", flags)
        timed, errors = jvm.communicate("\n")
    assert (jvm.returncode, errors, len(json.loads(timed))) == (0, "", 3)


def test_interpreted_methods_have_their_own_names(classes, tmp_path):
    result = record(tmp_path, JAVA, "-Xint", "-cp", classes, "Fib", 0.5)
    assert share_of_stacks(result, "Fib.fib", "JavaMain", "Fib.main") > 0.99
    hottest = result.rows("hotspots", "--by", "function,line,kind")[0]
    assert (hottest["function"], hottest["kind"]) == ("Fib.fib", "interpreted")
    assert hottest["line"] == line_of("java/Fib.java", "return n")
    assert result.functions().get("Interpreter", {"self_s": 0})["self_s"] < 0.01


@each_jdk
@pytest.mark.parametrize("interpreted", ["", "ace", "bdf"])
def test_half_built_frames_are_neither_skipped_nor_invented(jdk, interpreted, classes, tmp_path):
    flags = [f"-XX:CompileCommand=exclude,Chain::{method}" for method in interpreted]
    result = record(tmp_path, java(jdk), "-XX:-Inline", *flags, "-cp", classes, "Chain", 0.7)
    order = ["Chain.main", *(f"Chain.{method}" for method in "abcdef")]
    right_s = all_s = 0
    for stack, self_s in result.stacks().items():
        chain = [function for function in stack if function in order]
        all_s += self_s * bool(chain)
        right_s += self_s * (bool(chain) and chain == order[: len(chain)] and "JavaMain" in stack)
    assert right_s / all_s > 0.99
    assert result.summary("--filter", "thread=main")["complete_stacks_pct"] > 98


@pytest.fixture(scope="module", params=JDKS)
def tour(request, classes, tmp_path_factory):
    result = Result(tmp_path_factory.mktemp("tour") / "out.wlp")
    command = [java(request.param), "-XX:+UseParallelGC", "-cp", classes, "Tour", classes / "tour"]
    count, ms = record_output(result, *command).split()
    return result, int(count), int(ms) / 1000


def test_one_stack_runs_through_java_and_jni_both_ways(tour):
    result, *_ = tour
    through = ["java.lang.Thread.run", "Tour.callBack", "Java_Tour_callBack", "Tour.calledBack"]
    assert share_of_stacks(result, "Fib.fib", *through) > 0.98
    assert share_of_stacks(result, "Java_Tour_readZeros", "Cpu.repeat", "Tour.readZeros") > 0.98


@needs_root
def test_the_stack_goes_on_into_the_kernel(tour):
    result, *_ = tour
    assert share_of_stacks(result, "read_zero", "Tour.readZeros", "Java_Tour_readZeros") > 0.98


def test_thread_names_are_whole(tour):
    result, *_ = tour
    threads = set(result.by("thread"))
    assert {
        "main",
        "a name that the kernel cuts short",
        "résumé 日本語 of another worker",
    } <= threads
    assert not threads & {"one that runs t", "Signal Dispatch", "VM Periodic Tas"}
    assert "C1 CompilerThread0" in threads
    assert any(re.match("(Par)?GC Thread#", name) for name in threads)


def test_gc_pauses_match_the_jvms_own_account(tour):
    result, count, paused_s = tour
    run_row = result.summary()
    assert run_row["gc_pauses"] == count
    assert run_row["gc_pause_s"] == pytest.approx(paused_s, rel=0.1, abs=0.01)
    # The program's last second is spent asleep.
    assert result.summary("--time", f"{run_row['elapsed_s'] - 0.7}:")["gc_pause_s"] == 0
    assert "paused for garbage collection" in result.text("summary")


def test_pauses_are_unknown_without_the_jvms_counters(classes, tmp_path):
    result = record(tmp_path, JAVA, "-XX:-UsePerfData", "-cp", classes, "Fib", 0.3)
    assert result.summary()["gc_pause_s"] is None
    assert "UsePerfData" in result.notes()["gc-pauses-unknown"]
    assert share_of_stacks(result, "Fib.fib", "Fib.main") > 0.99


WORK_CLASSES = 10
WORK = """public class Work{0} implements Runnable {{
    public void run() {{ for (int i = 0; i < 100; i++) Cpu.kept = step{0}(i); }}
    static long step{0}(long x) {{ for (int i = 0; i < 999; i++) x = x * 31 + x / 7; return x; }}
}}"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    sources = [folder / f"Work{number}.java" for number in range(WORK_CLASSES)]
    for number, source in enumerate(sources):
        source.write_text(WORK.format(number))
    return compile_java(folder, "Cpu.java", *sources)


def assert_each_thread_ran_its_own_class(result, count):
    rows = result.rows("hotspots", "--by", "thread,class")
    ran = {
        (row["thread"], row["class"])
        for row in rows
        if re.fullmatch(r"Work\d+", row["class"] or "")
    }
    assert {pair for pair in ran if pair[0] != "main"} == {(f"Work{n}",) * 2 for n in range(count)}


@each_jdk
def test_code_that_takes_an_old_address_has_its_own_name(jdk, classes, work, tmp_path):
    flags = ["-XX:+UseSerialGC", "-XX:ReservedCodeCacheSize=3m", "-XX:TieredStopAtLevel=1"]
    result = record(tmp_path, java(jdk), *flags, "-cp", classes, "Churn", work, WORK_CLASSES)
    assert_each_thread_ran_its_own_class(result, WORK_CLASSES)


def test_a_method_that_takes_a_redefined_ones_address_has_its_own_name(classes, work, tmp_path):
    with zipfile.ZipFile(tmp_path / "agent.jar", "w") as jar:
        manifest = "Premain-Class: Redefine\nCan-Redefine-Classes: true\n"
        jar.writestr("META-INF/MANIFEST.MF", manifest)
    flags = [f"-javaagent:{tmp_path}/agent.jar", "-cp", f"{classes}:{work}"]
    assert_each_thread_ran_its_own_class(record(tmp_path, java(21), *flags, "Redefine", 4), 4)


def test_a_jvm_started_by_a_script(classes, tmp_path):
    script = f"sleep 0.3; '{JAVA}' -cp '{classes}' Fib 0.3; '{java(21)}' -cp '{classes}' Fib 0.3"
    result = record(tmp_path, "sh", "-c", script)
    rows = result.rows("hotspots", "--by", "pid,function")
    assert len([row for row in rows if row["function"] == "Fib.fib" and row["total_s"] > 0.2]) == 2


def test_a_jvm_started_by_maven(tmp_path):
    (tmp_path / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId>"
        "<artifactId>empty</artifactId><version>1</version><packaging>pom</packaging></project>"
    )
    result = record(tmp_path, "mvn", "--offline", f"-Dmaven.repo.local={tmp_path}", "validate")
    assert share_of_stacks(result, "org.apache.maven.cli.MavenCli.doMain", "JavaMain") > 0.98
    assert result.summary()["complete_stacks_pct"] > 98


@needs_root
def test_a_jvm_in_other_mount_and_pid_namespaces(classes, tmp_path):
    hidden = tmp_path / "jdk"
    hidden.mkdir()
    script = (
        f"mount --bind '{JDKS[21]}/../..' '{hidden}' && "
        f"'{hidden}/lib/jvm/bin/java' -cp '{classes}' Fib 0.5"
    )
    result = record(
        tmp_path, "unshare", "--mount", "--pid", "--fork", "--mount-proc", "sh", "-c", script
    )
    assert share_of_stacks(result, "Fib.fib", "JavaMain", "Fib.main") > 0.99
    assert "main" in result.by("thread")


def test_a_plain_user_profiles_java(classes, plain_user):
    shutil.copytree(classes, plain_user.folder, dirs_exist_ok=True, copy_function=shutil.copy)
    plain_user.folder.chmod(0o755)
    result = plain_user.record(JAVA, "Fib", 0.5)
    assert share_of_stacks(result, "Fib.fib", "JavaMain", "Fib.main") > 0.99
    assert APPROXIMATE not in result.notes()


def test_javac_has_complete_stacks(tmp_path):
    with zipfile.ZipFile(JDKS[21] / "lib/src.zip") as archive:
        names = [
            name for name in archive.namelist() if re.match(r"java\.logging/.*/.*\.java", name)
        ]
        archive.extractall(tmp_path, names)
    patch = f"--patch-module=java.logging={tmp_path}/java.logging"
    result = record(tmp_path, JDKS[21] / "bin/javac", patch, "-d", "out", *names)
    assert result.summary()["complete_stacks_pct"] > 98
    assert result.summary()["named_pct"] > 98
    attribute = "com.sun.tools.javac.comp.Attr.attribClass"
    assert share_of_stacks(result, attribute, "com.sun.tools.javac.Main.main") > 0.98


@needs_root
def test_a_timer_is_traced_to_its_java_line(classes, tmp_path):
    result = record_timers(tmp_path, JAVA, "-cp", classes, "Poller", firings={"Poller.poll": 200})
    rows = result.rows("wakeups", "--filter", "cause=timer")
    (row,) = (row for row in rows if row["function"] == "Poller.poll")
    assert (row["file"], row["line"]) == ("Poller.java", line_of("java/Poller.java", "(5)"))
    assert row["events"] == pytest.approx(200, rel=0.02)
    assert "java.util.TimerThread.mainLoop" in {row["function"] for row in rows}


@needs_root
def test_the_whole_system_includes_a_running_jvm(classes, result):
    with background(JAVA, "-cp", classes, "Shares", 60, "wait") as jvm:
        print(file=jvm.stdin, flush=True)
        jvm.stdout.readline()
        output_of(WATTLINE, "record", "--system", "-d", 0.5, "-o", result.path)
    assert "Shares.work" in result.functions("--filter", f"pid={jvm.pid}")


def test_without_stacks_compiled_methods_still_have_names(classes, tmp_path):
    result = record(tmp_path, JAVA, "-cp", classes, "Fib", 0.5, flags=["-k", "stacks=off"])
    assert result.functions()["Fib.fib"]["self_s"] > 0.4


def test_a_jvm_that_is_killed_midway_leaves_its_names(classes, result):
    script = f"timeout -s KILL 3 '{JAVA}' -cp '{classes}' Fib 60"
    assert run(WATTLINE, "record", "-o", result.path, "--", "sh", "-c", script).returncode == 137
    assert share_of_stacks(result, "Fib.fib", "Fib.main") > 0.98


def test_an_unknown_jvm_gives_a_note_and_a_native_profile(tmp_path):
    library = build(tmp_path, "spin.c", "-shared", "-fPIC").rename(tmp_path / "libjvm.so")
    output_of("gcc", "-o", "other-jvm", library)
    result = record(tmp_path, tmp_path / "other-jvm", 0.3)
    assert "not HotSpot" in result.notes()["jvm-unknown"]
    assert result.hottest_stack()[-3:] == ("main", "outer", "burn")


def test_a_resumed_virtual_thread_is_marked_incomplete(classes, tmp_path):
    source = tmp_path / "Virtual.java"
    source.write_text(
        """public class Virtual {
            static void dive(int depth) {
                if (depth > 0) { dive(depth - 1); return; }
                Thread.yield();
                for (int i = 0; i < 1000; i++) Cpu.kept = Fib.fib(25);
            }
            public static void main(String[] arguments) throws Exception {
                Thread.startVirtualThread(() -> dive(200)).join();
            }
        }"""
    )
    output_of(JDKS[21] / "bin/javac", "-cp", classes, source)
    flags = ["-XX:+UseZGC", "-XX:+ZGenerational", "-cp", f"{classes}:{tmp_path}"]
    result = record(tmp_path, java(21), *flags, "Virtual")
    assert result.hottest_stack("--filter", "function=Fib.fib")[:2] == (INCOMPLETE, "Virtual.dive")
    assert "Java heap" in result.notes()["jvm-virtual-threads"]
    assert "C1 CompilerThread0" in result.by("thread")
