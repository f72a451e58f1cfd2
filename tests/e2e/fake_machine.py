"""A made-up /sys, for hardware that the test machine lacks. wattline reads it by WATTLINE_ROOT."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

# What a recording needs of the real machine, since its perf events are real.
REAL = [
    "proc",
    "sys/kernel/notes",
    "sys/kernel/tracing",
    "sys/devices/system/cpu/online",
    "sys/devices/system/cpu/possible",
    "sys/devices/system/cpu/present",
]
WIDTH = 32


class FakeMachine:
    """Paths are relative to the root, as in "sys/class/hwmon/hwmon0/name"."""

    def __init__(self, root: Path) -> None:
        self.root = root
        for path in REAL:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(root / path):
                (root / path).symlink_to(Path("/") / path)

    @property
    def env(self) -> dict[str, str]:
        return {"WATTLINE_ROOT": str(self.root)}

    def _own(self, path: str) -> Path:
        """Refuses a path that leads to the real machine."""
        file = self.root / path
        assert file.resolve().is_relative_to(self.root.resolve()), path
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def write(self, path: str, value: object) -> None:
        """Updates in place with one write, so that an open descriptor sees it, as in sysfs."""
        descriptor = os.open(self._own(path), os.O_WRONLY | os.O_CREAT, 0o644)
        try:
            # Padding stands in for truncation, which would show a reader an empty file.
            size = max(os.fstat(descriptor).st_size, WIDTH)
            os.write(descriptor, f"{value}\n".encode().ljust(size))
        finally:
            os.close(descriptor)

    def replace(self, path: str, value: object) -> None:
        """Swaps in a new file atomically; only a reader that opens it afresh sees it."""
        file = self._own(path)
        draft = file.with_name(f".{file.name}")
        draft.write_text(f"{value}\n")
        draft.replace(file)

    def add(self, folder: str, **files: object) -> None:
        for name, value in files.items():
            self.write(f"{folder}/{name}", value)

    def remove(self, path: str) -> None:
        """Reads of an open descriptor give nothing from now on, as when a device has gone."""
        file = self._own(path)
        os.truncate(file, 0)
        file.unlink()

    @contextmanager
    def running(self, update: Callable[[float], None], period_s: float = 0.005) -> Iterator[None]:
        """Calls `update` with the seconds since the start, again and again, in a thread."""
        start, done = time.monotonic(), threading.Event()

        def loop() -> None:
            while not done.wait(period_s):
                update(time.monotonic() - start)

        update(0.0)
        thread = threading.Thread(target=loop)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
