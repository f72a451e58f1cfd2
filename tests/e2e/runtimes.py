"""The JDKs and the Python that the tests profile; `make test` installs them."""

import os
import platform
from pathlib import Path

from tests.e2e.support import PROGRAMS, output_of

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "wattline/runtimes"
DEBIAN_ARCH = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
# Only Debian's is within a plain user's reach.
JDKS = {
    11: CACHE / "jdk11/lib/jvm",
    17: Path(f"/usr/lib/jvm/java-17-openjdk-{DEBIAN_ARCH}"),
    21: CACHE / "jdk21/lib/jvm",
}
JAVA = JDKS[17] / "bin/java"
JAVAC = JDKS[17] / "bin/javac"
PYTHON_312 = CACHE / "python/bin/python3"


def compile_java(folder: Path, *sources: str | Path) -> Path:
    """Compiles files of tests/programs/java, or ones at full paths, so that every JDK runs them."""
    output_of(JAVAC, "--release", 11, "-d", folder, *(PROGRAMS / "java" / name for name in sources))
    return folder
