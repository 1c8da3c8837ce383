"""Finds a Java that Hadoop runs on, and holds the flags every Hadoop JVM gets."""

import os
import re
import shutil
from pathlib import Path

from .host import SetupError

# Hadoop 3.4 calls Subject.getSubject, which throws from Java 23 on.
SUPPORTED_VERSIONS = range(11, 23)

JVM_FLAGS = (
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-Djava.net.preferIPv4Stack=true",
    # Most of these JVMs live for a second or two: start-up matters more than peak speed.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xms64m",
    # Without its native library Hadoop starts `chmod` for every local file.
    "-Djdk.lang.Process.launchMechanism=VFORK",
    # The JVM warns on stdout, where it would corrupt `hadoop fs -cat`.
    "-Xlog:disable",
)


def find_java_home() -> Path:
    if chosen := os.environ.get("JAVA_HOME"):
        home = Path(chosen)
    elif java := shutil.which("java"):
        home = Path(java).resolve().parent.parent
    else:
        raise SetupError("no java on PATH: install Java 17 or set JAVA_HOME")
    if not (home / "bin/java").is_file() or not (home / "release").is_file():
        raise SetupError(f"{home} is not a Java installation: set JAVA_HOME to Java 17")
    version = re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', (home / "release").read_text())
    if version and int(version[1]) not in SUPPORTED_VERSIONS:
        raise SetupError(
            f"{home} is Java {version[1]}, and this cluster needs "
            f"{SUPPORTED_VERSIONS[0]} to {SUPPORTED_VERSIONS[-1]}: set JAVA_HOME"
        )
    return home
