"""Boots the emulated arm64 machine once. The tests read its recordings with the host's wattline."""

import base64
import io
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.e2e.support", "tests.lab.support")

from tests.e2e.runtimes import compile_java  # noqa: E402
from tests.e2e.support import ROOT, build  # noqa: E402
from tests.lab.support import Lab  # noqa: E402

HERE = Path(__file__).parent
COLLECTOR = os.environ.get("WATTLINE_ARM64", ROOT / "build/arm64/bin/wattline-collect")
FILE_LINE = re.compile(r"^lab-file (\S+)\n", re.MULTILINE)

# Each program's name, source and extra compiler flags.
PROGRAMS = {
    "spin": ["spin.c"],
    "spin-static": ["spin.c", "-static"],
    "spin-signed": ["spin.c", "-mbranch-protection=standard"],
    "spin-debug-frame": [
        "spin.c",
        "-mbranch-protection=standard",
        "-fno-asynchronous-unwind-tables",
        "-fno-unwind-tables",
    ],
    "lab_work": ["lab_work.c", "-fno-builtin"],
    "library_calls": ["library_calls.c", "-fno-builtin"],
    "handlers": ["handlers.c"],
    "threads": ["threads.c"],
    "inlined": ["inlined.c"],
}


def make_recordings(folder: Path) -> None:
    programs = folder / "bin"
    programs.mkdir()
    for name, (source, *flags) in PROGRAMS.items():
        build(folder, source, *flags, compiler="aarch64-linux-gnu-gcc").rename(programs / name)
    compile_java(programs, "Calls.java", "Cpu.java", "Echo.java")
    shutil.copy(COLLECTOR, programs)
    shutil.copy(HERE / "job", folder)
    (folder / "host-folder").write_text(str(folder))

    guest = subprocess.run([HERE / "run", folder], capture_output=True, text=True, errors="replace")
    assert guest.returncode == 0, FILE_LINE.sub("", guest.stdout) + guest.stderr
    packed = base64.b64decode("".join(FILE_LINE.findall(guest.stdout)))
    with tarfile.open(fileobj=io.BytesIO(packed)) as files:
        files.extractall(folder)


@pytest.fixture(scope="session")
def lab(tmp_path_factory: pytest.TempPathFactory) -> Lab:
    """LAB_RESULTS names a folder that keeps the recordings, so that a later run needs no boot."""
    kept = os.environ.get("LAB_RESULTS")
    folder = Path(kept).resolve() if kept else tmp_path_factory.mktemp("lab")
    folder.mkdir(exist_ok=True)
    if not (folder / "bin").exists():
        make_recordings(folder)
    return Lab(folder)
