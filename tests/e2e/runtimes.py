"""The JDKs and the Python that the tests profile, and building programs for them."""

from pathlib import Path

from tests.e2e.support import PROGRAMS, output_of
from tests.runtimes import JAVA, JAVAC, JDKS, PYTHON_312

__all__ = ["JAVA", "JAVAC", "JDKS", "PYTHON_312", "compile_java"]


def compile_java(folder: Path, *sources: str | Path) -> Path:
    """Compiles files of tests/programs/java, or ones at full paths, so that every JDK runs them."""
    output_of(JAVAC, "--release", 11, "-d", folder, *(PROGRAMS / "java" / name for name in sources))
    return folder
