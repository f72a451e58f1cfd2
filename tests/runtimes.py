"""The JDKs and the Python that the tests and the benchmark profile; see install-runtimes."""

import os
import platform
from pathlib import Path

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
