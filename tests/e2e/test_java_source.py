"""Finding Java source from where a JVM takes its classes, and never showing the wrong text."""

import os
import shutil
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.e2e.runtimes import JAVA, JDKS, compile_java
from tests.e2e.support import (
    PROGRAMS,
    WATTLINE,
    Result,
    Word,
    background,
    line_of,
    needs_root,
    output_of,
    record,
)

FILE = "com/example/Members.java"
CLASS = "com.example.Members"
TEXT = (PROGRAMS / "java" / FILE).read_text()
HOT_LINE = line_of(f"java/{FILE}", "the hot line")
HOT_TEXT = TEXT.splitlines()[HOT_LINE - 1]
NAMESAKE = TEXT.replace("the hot line", "another project's line")
LONG_AGO_S = 1_600_000_000


def write(path: Path, text: str = TEXT, time_s: float = LONG_AGO_S) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    os.utime(path, (time_s, time_s))
    return path


def write_zip(path: Path, files: Mapping[str, str | bytes]) -> Path:
    """With the fixed times of a reproducible build."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def manifest(field: str = "") -> dict[str, str]:
    folded = "\r\n ".join(field[at : at + 60] for at in range(0, len(field), 60))
    return {"META-INF/MANIFEST.MF": f"Main-Class: {CLASS}\r\n{folded}\r\n"}


@dataclass(frozen=True)
class Classes:
    """Members.java, compiled."""

    folder: Path

    def contents(self) -> dict[str, bytes]:
        files = self.folder.rglob("*.class")
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in files}

    def put(self, path: Path) -> Path:
        """As a jar or as a folder, by the name."""
        if path.suffix == ".jar":
            return write_zip(path, {**manifest(), **self.contents()})
        return shutil.copytree(self.folder, path, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def classes(tmp_path_factory: pytest.TempPathFactory) -> Classes:
    return Classes(compile_java(tmp_path_factory.mktemp("members") / "a/classes", FILE))


@pytest.fixture
def project(tmp_path: Path) -> Path:
    """Its name has what would break a pattern, a URL or a list of words."""
    return tmp_path / "far/my [1] project"


@pytest.fixture
def maven_classes(project: Path, classes: Classes) -> Path:
    write(project / "pom.xml", "")
    write(project / "src/main/java" / FILE)
    return classes.put(project / "target/classes")


def record_java(*words: Word, flags: Sequence[Word] = (), **options: object) -> Result:
    return record(Path.cwd(), JAVA, *words, flags=flags, **options)


def hot_text(result: Result, *arguments: Word) -> str | None:
    rows = result.rows("source", "--function", f"{CLASS}.spin", *arguments)
    (text,) = (row["text"] for row in rows if row["line"] == HOT_LINE)
    return text


def source_notes(result: Result, *arguments: Word) -> set[str]:
    notes = result.notes("source", "--function", f"{CLASS}.spin", *arguments)
    return {code for code in notes if code.startswith("source-")}


def assert_stored(result: Result, folder: Path) -> None:
    """The result has the source even without the folder that it came from."""
    shutil.rmtree(folder)
    assert hot_text(result) == HOT_TEXT
    assert source_notes(result) == set()


GRADLE_CACHE = "caches/modules-2/files-2.1/com.example/app/1.0"


@pytest.mark.parametrize(
    ("built", "source", "namesake"),
    [
        ("classes", f"classes/{FILE}", f"src/{FILE}"),
        ("out", "Members.java", None),
        ("bin", f"src/{FILE}", None),
        ("target/classes", f"src/main/java/{FILE}", f"src/it/java/{FILE}"),
        ("target/test-classes", f"src/test/java/{FILE}", f"src/main/java/{FILE}"),
        ("target/classes", f"target/generated-sources/annotations/{FILE}", None),
        ("target/app-1.0.jar", f"src/main/java/{FILE}", f"src/test/java/{FILE}"),
        ("all/target/shaded.jar", f"libraries/core/src/main/java/{FILE}", None),
        ("build/classes/java/jmh", f"src/jmh/java/{FILE}", f"src/main/java/{FILE}"),
        ("build/classes/kotlin/main", "src/main/kotlin/Members.java", None),
        ("a/build/libs/a.jar", f"a/src/main/java/{FILE}", f"b/src/main/java/{FILE}"),
        ("lib/app-1.0.jar", "lib/app-1.0-sources.jar", None),
        (f"{GRADLE_CACHE}/3f2a/app-1.0.jar", f"{GRADLE_CACHE}/9c1b/app-1.0-sources.jar", None),
    ],
)
def test_layouts(
    project: Path, classes: Classes, built: str, source: str, namesake: str | None
) -> None:
    write(project / "pom.xml", "")
    class_path = classes.put(project / built)
    if source.endswith(".jar"):
        write_zip(project / source, {FILE: TEXT})
    else:
        write(project / source)
    if namesake:
        write(project / namesake, NAMESAKE)
    assert_stored(record_java("-cp", class_path, CLASS), project)


@pytest.mark.parametrize(
    "way", ["default", "variable", "options", "argument file", "wildcard", "jar", "manifest"]
)
def test_class_path_without_the_jvms_counters(
    project: Path, classes: Classes, maven_classes: Path, way: str
) -> None:
    jar = classes.put(project / "target/app.jar")
    long_path = ":".join([*(f"/missing/{number}.jar" for number in range(200)), str(maven_classes)])
    words: list[Word] = [CLASS]
    variables, folder = {}, Path.cwd()
    match way:
        case "default":
            folder = maven_classes
        case "variable":
            variables = {"CLASSPATH": str(maven_classes)}
        case "options":
            variables = {"JDK_JAVA_OPTIONS": f"--class-path='{maven_classes}'"}
        case "argument file":
            write(folder / "words", f'# it\'s long\n--add-modules java.sql -cp\n"{long_path}"\n')
            words = ["@words", CLASS]
        case "wildcard":
            words = ["-cp", os.path.relpath(jar.parent / "*"), CLASS]
        case "jar":
            words = ["-jar", jar]
        case "manifest":
            field = f"Class-Path: none.jar {maven_classes.as_uri()}/"
            words = ["-jar", write_zip(folder / "booter.jar", manifest(field))]
    result = record_java("-XX:-UsePerfData", *words, cwd=folder, env=os.environ | variables)
    assert_stored(result, project)


def test_module_path(project: Path) -> None:
    sources = project / "src/example"
    module = write(sources / "module-info.java", "module example { requires java.management; }")
    compile_java(project / "mods/example", module, write(sources / FILE))
    assert_stored(record_java("-p", project / "mods", "-m", f"example/{CLASS}"), project)


def test_a_launched_source_file(project: Path) -> None:
    assert_stored(record_java(write(project / "Members.java")), project)


def test_another_launcher(project: Path, maven_classes: Path, tmp_path: Path) -> None:
    renamed = tmp_path / "server"
    renamed.symlink_to(JAVA)
    assert_stored(record(tmp_path, renamed, "-cp", maven_classes, CLASS), project)


@pytest.fixture(scope="module")
def loader(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return compile_java(tmp_path_factory.mktemp("loader"), "Loader.java")


def test_a_jar_of_another_class_loader(project: Path, classes: Classes, loader: Path) -> None:
    jar = classes.put(project / "plugin.jar")
    write_zip(project / "plugin-sources.jar", {FILE: TEXT})
    assert_stored(record_java("-cp", loader, "Loader", jar, CLASS, "spin", 300), project)


def test_a_folder_that_a_build_tool_loads(project: Path, classes: Classes, loader: Path) -> None:
    for module in ["", "core", "app"]:
        write(project / module / "pom.xml", "")
    write(project / "core/src/main/java" / FILE)
    folder = classes.put(project / "core/target/classes")
    assert_stored(record_java("-cp", loader, "Loader", folder, CLASS, cwd=project / "app"), project)


@needs_root
def test_another_mount_namespace(project: Path, maven_classes: Path, tmp_path: Path) -> None:
    """Where the JVM sees its classes, we see another project's."""
    other = shutil.copytree(project, tmp_path / "app")
    write(other / "src/main/java" / FILE, NAMESAKE)
    script = 'mount --bind "$1" "$2" && exec "$3" -cp "$2/classes" "$4"'
    words = [maven_classes.parent, other / "target", JAVA, CLASS]
    assert_stored(record(tmp_path, "unshare", "-m", "sh", "-c", script, "sh", *words), project)


@needs_root
def test_files_that_only_another_namespace_has(
    project: Path, maven_classes: Path, tmp_path: Path, result: Result
) -> None:
    (tmp_path / "app").mkdir()
    script = 'mount -t tmpfs none app && cp -a "$1"/. app && shift && exec "$@"'
    java = [JAVA, "-cp", "app/target/classes", CLASS, "forever"]
    with background("unshare", "-m", "sh", "-c", script, "sh", project, *java) as process:
        assert process.stdout.readline() == "ready\n"
        output_of(WATTLINE, "record", "-o", result.path, "-p", process.pid, "--duration", 0.5)
    assert_stored(result, maven_classes.parents[1])


@pytest.mark.parametrize("version", [11, 21])
def test_the_jdks_own_source(tmp_path: Path, classes: Classes, version: int) -> None:
    result = record(tmp_path, JDKS[version] / "bin/java", "-cp", classes.folder, CLASS, "sort")
    rows = result.rows("source", "--function", "java.util.DualPivotQuicksort.sort")
    with zipfile.ZipFile(JDKS[version] / "lib/src.zip") as archive:
        lines = archive.read("java.base/java/util/DualPivotQuicksort.java").decode().splitlines()
    rows = [row for row in rows if row["line"]]
    assert "void sort(" in rows[0]["text"]
    assert [row["text"] for row in rows] == [lines[row["line"] - 1] for row in rows]


def test_source_that_the_user_points_to(project: Path, classes: Classes, tmp_path: Path) -> None:
    """And none from the working directory, from another package, or for a later class path."""
    write(tmp_path / "pom.xml", "")
    write(tmp_path / "src/main/java" / FILE, NAMESAKE)
    write(tmp_path / FILE, NAMESAKE)
    built = classes.put(tmp_path / "a/b/built/target/classes")
    write(built / "Members.java", NAMESAKE.replace("com.example", "org.other"))
    class_path = f"{built}:{classes.put(tmp_path / 'target/classes')}"
    result = record_java("-cp", class_path, CLASS)
    assert hot_text(result) is None
    assert source_notes(result) == {"source-missing"}

    source = write(project / "core/src/main/java" / FILE)
    jar = write_zip(tmp_path / "any.jar", {FILE: TEXT})
    for place in [source.parent, source.parents[2], project / "core", project, jar]:
        assert hot_text(result, "--source-dir", place) == HOT_TEXT
    write(project / "extra/src/main/java" / FILE, NAMESAKE)
    assert hot_text(result, "--source-dir", project) is None

    (project / "core").rename(project / "built")
    moved = f"--source-map={tmp_path / 'a/b'}={project}"
    assert hot_text(result, moved) == HOT_TEXT
    assert_stored(record_java("-cp", class_path, CLASS, flags=[moved]), project)


def test_a_damaged_sources_jar_holds_nothing(project: Path, classes: Classes) -> None:
    result = record_java("-cp", classes.put(project / "app.jar"), CLASS)
    sources = project / "app-sources.jar"
    with zipfile.ZipFile(sources, "w") as archive:
        archive.writestr(FILE, TEXT)
    whole = sources.read_bytes()
    assert hot_text(result) == HOT_TEXT
    for damaged in [b"", whole[: len(whole) // 2], whole.replace(b"hot line", b"bad line")]:
        sources.write_bytes(damaged)
        assert hot_text(result) is None


@pytest.mark.parametrize("built", ["target/classes", "target/app.jar"])
def test_newer_source_is_flagged(project: Path, classes: Classes, built: str) -> None:
    class_path = classes.put(project / built)
    for path in [class_path, *class_path.rglob("*")]:
        os.utime(path, (LONG_AGO_S, LONG_AGO_S))
    write(project / "src/main/java" / FILE, time_s=LONG_AGO_S + 1)
    assert source_notes(record_java("-cp", class_path, CLASS)) == {"source-newer"}


def test_a_jar_from_1970_is_no_older_than_its_source(project: Path, classes: Classes) -> None:
    write(project / "src/main/java" / FILE)
    jar = classes.put(project / "target/app.jar")
    os.utime(jar, (1, 1))
    assert_stored(record_java("-jar", jar), project)


def test_a_report_takes_no_source_of_a_later_build(project: Path, maven_classes: Path) -> None:
    result = record_java("-cp", maven_classes, CLASS, flags=["--no-source"])
    assert hot_text(result) == HOT_TEXT
    (project / "src/main/java" / FILE).write_text(NAMESAKE)
    assert hot_text(result) is None
    for path in maven_classes.rglob("*.class"):
        path.touch()
    assert hot_text(result) is None
    assert source_notes(result, "--source-dir", project) == {"source-newer"}


def test_a_rebuild_under_a_running_jvm_is_flagged(
    project: Path, maven_classes: Path, result: Result
) -> None:
    with background(JAVA, "-cp", maven_classes, CLASS, "forever") as process:
        assert process.stdout.readline() == "ready\n"
        for path in [project / "src/main/java" / FILE, *maven_classes.rglob("*.class")]:
            path.touch()
        output_of(WATTLINE, "record", "-o", result.path, "-p", process.pid, "--duration", 0.3)
    assert source_notes(result) == {"source-newer"}


def test_each_jvm_has_its_own_files(project: Path, maven_classes: Path, tmp_path: Path) -> None:
    other = shutil.copytree(project, tmp_path / "other")
    write(other / "src/main/java" / FILE, NAMESAKE)
    script = f'for classes; do {JAVA} -cp "$classes" {CLASS}; done'
    result = record(tmp_path, "sh", "-c", script, "sh", maven_classes, other / "target/classes")
    assert hot_text(result) is None
    assert source_notes(result) == {"source-differs"}
    pids = result.by("pid", "--filter", "module=java.jit")
    texts = {hot_text(result, "--filter", f"pid={pid}") for pid in pids}
    assert texts == {HOT_TEXT, NAMESAKE.splitlines()[HOT_LINE - 1]}


@pytest.fixture(scope="module")
def all_members(tmp_path_factory: pytest.TempPathFactory, classes: Classes) -> Result:
    """Its source is as a Windows editor saves it."""
    folder = classes.put(tmp_path_factory.mktemp("all"))
    write(folder / FILE, "\ufeff" + TEXT.replace("\n", "\r\n"))
    return record(folder, JAVA, "-cp", folder, CLASS, "all")


@pytest.mark.parametrize(
    ("function", "marks"),
    [
        (".<clinit>", ["static initialiser"]),
        (".<init>", ["field", "constructor"]),
        (".awkward", ["awkward"]),
        (".lambda$nested$0", ["nested"]),
        (".nested", ["nested"]),
        ("$1.run", ["anonymous"]),
        ("$Kind.run", ["enum's method"]),
    ],
)
def test_a_member_is_shown_whole(all_members: Result, function: str, marks: list[str]) -> None:
    lines = TEXT.splitlines()
    expected = [
        (line, lines[line - 1])
        for mark in marks
        for line in range(
            line_of(f"java/{FILE}", f"// from {mark}"), line_of(f"java/{FILE}", f"// to {mark}") + 1
        )
    ]
    rows = all_members.rows("source", "--function", CLASS + function)
    assert [(row["line"], row["text"]) for row in rows if row["line"]] == expected
