"""The files that the script `job` leaves."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.e2e.support import Result

CPUS = range(4)


@dataclass(frozen=True)
class Lab:
    folder: Path

    @property
    def symbols(self) -> tuple[str, Path]:
        """The option that leads the host to the guest's programs."""
        return ("--symbol-dir", self.folder / "bin")

    def text(self, name: str) -> str:
        return (self.folder / name).read_text()

    def tables(self, name: str) -> Any:
        return json.loads(self.text(name))["tables"]

    def result(self, name: str) -> Result:
        """A recording, which must have succeeded."""
        assert self.text(f"{name}.status") == "0\n", self.text(f"{name}.log")
        return Result(self.folder / f"{name}.wlp")
