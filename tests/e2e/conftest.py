"""Fixtures for all the end-to-end tests."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.e2e.support", "tests.e2e.terminal")

from tests.e2e.support import PARANOID, WATTLINE, PlainUser, Result, build, record  # noqa: E402
from tests.e2e.terminal import Terminal  # noqa: E402

NOBODY = 65534


@pytest.fixture(scope="session", autouse=True)
def plain_environment() -> Iterator[None]:
    """The developer's settings must not change the output, nor name a server to ask."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ["DEBUGINFOD_URLS", "NO_COLOR", "COLUMNS", "TMUX"]:
            patch.delenv(name, raising=False)
        patch.setenv("LC_ALL", "C.UTF-8")
        yield


@pytest.fixture(autouse=True)
def own_working_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def spin(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build(tmp_path_factory.mktemp("spin"), "spin.c")


@pytest.fixture(scope="session")
def phases(tmp_path_factory: pytest.TempPathFactory) -> Result:
    """A recording of phases.c."""
    folder = tmp_path_factory.mktemp("phases")
    return record(folder, build(folder, "phases.c"))


@pytest.fixture
def result(tmp_path: Path) -> Result:
    """A result that is yet to be recorded."""
    return Result(tmp_path / "out.wlp")


@pytest.fixture
def plain_user() -> Iterator[PlainUser]:
    """The user nobody, or the one who runs the tests if that is not root."""
    if PARANOID > 2:
        pytest.skip("kernel.perf_event_paranoid gives plain users no access to perf events")
    # Only their owner can enter pytest's own folders.
    with tempfile.TemporaryDirectory(prefix="wattline-user-") as name:
        prefix = []
        if os.geteuid() == 0:
            os.chown(name, NOBODY, NOBODY)
            prefix = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        yield PlainUser(Path(name), Path(shutil.copy(WATTLINE, name)), prefix)


@pytest.fixture
def terminal(tmp_path: Path) -> Iterator[Terminal]:
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="wattline-tmux-") as name:
        terminal = Terminal(Path(name) / "socket", tmp_path)
        yield terminal
        terminal.close()
