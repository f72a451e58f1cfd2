"""Data flows one way through src/, and so do its #include lines."""

import re

import pytest

from tests.e2e.support import ROOT

RECORDING = {"capture", "platform", "unwind", "hotspot", "symbols", "resolve", "trace", "collect"}
READING = {"capture", "profile", "analysis"}
EVERYTHING = RECORDING | READING | {"import", "render", "store", "export"}

# Besides these, each folder may use itself and base.
MAY_USE = {
    "base": set(),
    "capture": set(),
    "platform": set(),
    "unwind": {"platform"},
    "hotspot": {"platform", "unwind"},
    "symbols": {"platform"},
    "resolve": {"capture", "symbols", "platform"},
    "trace": {"capture"},
    "collect": RECORDING,
    "import": {"capture", "unwind", "symbols", "resolve", "trace"},
    "profile": {"capture"},
    "analysis": {"profile"},
    "render": {"analysis", "profile"},
    "store": READING | {"platform", "resolve"},
    "export": {"analysis", "profile", "render", "resolve", "store"},
    "server": EVERYTHING,
    "remote": EVERYTHING,
    "cli": EVERYTHING | {"server", "remote"},
}


@pytest.mark.parametrize(
    "folder", sorted(path.name for path in (ROOT / "src").iterdir() if path.is_dir())
)
def test_includes_go_one_way(folder: str) -> None:
    allowed = MAY_USE[folder] | {folder, "base"}
    strays = [
        f"{path.relative_to(ROOT)} includes {header}"
        for path in (ROOT / "src" / folder).rglob("*.[ch]")
        for header in re.findall(r'^#\s*include "(.*)"', path.read_text(), re.MULTILINE)
        if header.split("/")[0] not in allowed
    ]
    assert strays == []
