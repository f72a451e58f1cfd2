"""Function names and lines, wherever a build keeps them."""

import http.server
import re
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.e2e.support import PROGRAMS, Result, build, line_of, output_of, record


def hottest(result: Result, *arguments: str | Path) -> tuple[str, int | None]:
    row = result.rows("hotspots", "--by", "function,line", *arguments)[0]
    return row["function"], row["line"]


BURN = ("burn", line_of("burn.h", "the hot line"))
MIX = ("mix", line_of("inlined.c", "the hot line"))


def move_debug_info(program: Path, debug_file: Path) -> None:
    debug_file.parent.mkdir(parents=True, exist_ok=True)
    output_of("objcopy", "--only-keep-debug", program, debug_file)
    output_of("strip", program)


def build_id(program: Path) -> str:
    return re.findall(r"Build ID: (\w+)", output_of("readelf", "-n", program))[0]


@pytest.mark.parametrize("version", [4, 5])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_an_inlined_function_has_its_own_row(tmp_path: Path, compiler: str, version: int) -> None:
    result = record(tmp_path, build(tmp_path, "inlined.c", f"-gdwarf-{version}", compiler=compiler))
    assert result.hottest_stack()[-3:] == ("main", "host", "mix")
    assert hottest(result) == MIX
    assert hottest(result, "--no-inline") == ("host", line_of("inlined.c", "the call site"))
    assert result.rows("hotspots", "--by", "file")[0]["file"] == str(PROGRAMS / "inlined.c")
    assert "mix" not in result.functions("--no-inline")


def test_split_dwarf_is_found_and_missed(tmp_path: Path) -> None:
    folder = tmp_path / "build"
    folder.mkdir()
    program = build(folder, "inlined.c", "-gsplit-dwarf")
    assert record(tmp_path, program).hottest_stack()[-3:] == ("main", "host", "mix")
    (split_file,) = folder.glob("*.dwo")
    split_file.unlink()
    result = record(tmp_path, program)
    assert result.hottest_stack()[-2:] == ("main", "host")
    assert split_file.name in result.notes()["dwo-missing"]


def test_a_stripped_program_groups_by_function(tmp_path: Path) -> None:
    program = build(tmp_path, "spin.c")
    (start,) = re.findall(r"0*(\w+) t burn$", output_of("nm", program), re.MULTILINE)
    identity = build_id(program)
    move_debug_info(program, tmp_path / f"symbols/.build-id/{identity[:2]}/{identity[2:]}.debug")
    result = record(tmp_path, program, 0.3)
    top = result.rows("hotspots")[0]
    assert top["function"] == f"spin+0x{start}"
    assert top["self_pct"] > 85
    assert result.summary()["complete_stacks_pct"] >= 98
    assert "spin" in result.notes()["unnamed"]
    assert hottest(result, "--symbol-dir", tmp_path / "symbols") == BURN


def test_a_debug_link_is_followed(tmp_path: Path) -> None:
    program = build(tmp_path, "spin.c")
    move_debug_info(program, tmp_path / "linked.debug")
    output_of("objcopy", "--add-gnu-debuglink=linked.debug", program)
    assert hottest(record(tmp_path, program, 0.2, cwd="/")) == BURN


def test_mini_debug_info_gives_names_without_lines(tmp_path: Path) -> None:
    program = build(tmp_path, "spin.c", "-g0")
    move_debug_info(program, tmp_path / "mini")
    output_of("xz", "mini")
    output_of("objcopy", "--add-section", ".gnu_debugdata=mini.xz", program)
    assert hottest(record(tmp_path, program, 0.2)) == ("burn", None)


def test_installed_debug_files_name_the_insides_of_libc(tmp_path: Path) -> None:
    result = record(tmp_path, build(tmp_path, "library_calls.c"), "qsort", 0.3)
    function, line = hottest(result, "--filter", "module=libc.so*", "--filter", "function=*sort*")
    assert function not in ["qsort", "qsort_r"]
    assert line is not None
    assert result.functions()["sort_numbers"]["total_pct"] > 90


def test_cpp_names_are_whole_in_data_and_short_in_text(tmp_path: Path) -> None:
    result = record(tmp_path, build(tmp_path, "names.cpp", compiler="g++"))
    name = result.hottest_stack()[-2]
    assert re.fullmatch(r"shapes::Grid<std::map<.*basic_string.*>::fill\(.*, double\)", name)
    (row,) = (line for line in result.text("hotspots").splitlines() if "::fill" in line)
    assert "shapes::Grid" in row
    assert "basic_string" not in row
    assert result.rows("callers", "--function", "*::fill*")[0]["function"] == name


def test_rust_names_are_demangled(tmp_path: Path) -> None:
    output_of("rustc", "-O", "-g", "-o", tmp_path / "names", PROGRAMS / "names.rs")
    stack = record(tmp_path, tmp_path / "names").hottest_stack("--no-inline")
    assert (stack[0], *stack[-2:]) == ("_start", "names::main", "names::shapes::Grid::fill")


class DebuginfodServer(http.server.HTTPServer):
    """Serves a folder on the loopback address, and remembers what it was asked."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.requests: list[str] = []
        requests = self.requests

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_request(self, *_: object) -> None:
                requests.append(self.path)

        super().__init__(("127.0.0.1", 0), lambda *args: Handler(*args, directory=str(folder)))


@pytest.fixture
def server(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[DebuginfodServer]:
    with DebuginfodServer(tmp_path / "served") as server:
        monkeypatch.setenv("DEBUGINFOD_URLS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("DEBUGINFOD_CACHE_PATH", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


@pytest.fixture
def served_program(tmp_path: Path, server: DebuginfodServer) -> Path:
    program = build(tmp_path, "spin.c")
    move_debug_info(program, server.folder / "buildid" / build_id(program) / "debuginfo")
    return program


def test_debuginfod_names_a_recording(tmp_path: Path, served_program: Path) -> None:
    assert hottest(record(tmp_path, served_program, 0.2, flags=["--debuginfod"])) == BURN


def test_debuginfod_is_asked_only_on_request(
    tmp_path: Path, server: DebuginfodServer, served_program: Path
) -> None:
    result = record(tmp_path, served_program, 0.2)
    assert hottest(result)[0].startswith("spin+0x")
    assert "no-lines" in result.notes("source", "--function", "spin+*")
    assert server.requests == []
    assert hottest(result, "--debuginfod") == BURN
    assert f"/buildid/{build_id(served_program)}/debuginfo" in server.requests


def test_static_functions_of_one_name_stay_apart(tmp_path):
    for name, turns in [("a", 1), ("b", 2)]:
        (tmp_path / f"{name}.c").write_text(
            f"static void work(void) {{ for (volatile long i = 0; i < {turns}00000000;) i++; }}\n"
            f"void {name}(void) {{ work(); }}\n"
        )
    (tmp_path / "main.c").write_text("void a(void), b(void); int main(void) { a(); b(); }\n")
    result = record(tmp_path, build(tmp_path, tmp_path / "main.c", "a.c", "b.c"))
    assert set(result.functions("--filter", "function=work")) == {"work(a.c)", "work(b.c)"}


def test_the_star_in_a_whole_name_is_no_wildcard(tmp_path):
    result = record(tmp_path, build(tmp_path, "pointer_overloads.cpp", compiler="g++"))
    both = {"scan(char*)", "scan(char const*)"}
    assert set(result.functions("--filter", "function=scan(*)")) >= both
    assert set(result.functions("--filter", "stack=scan(char*)")) & both == {"scan(char*)"}
