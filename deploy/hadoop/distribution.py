"""A Hadoop installation: the user's own, or one assembled from Maven Central's jars."""

import hashlib
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from . import class_archive
from .host import SetupError, cache_dir, exclusive_lock, run_logged
from .java import JVM_FLAGS, find_java_home

SOURCES = Path(__file__).parent
POM = SOURCES / "pom.xml"
LAUNCHER = SOURCES / "launcher.sh"
LOG_SETTINGS = SOURCES / "log4j.properties"


@dataclass(frozen=True)
class Distribution:
    home: Path
    java_home: Path

    def program(self, name: str) -> Path:
        return self.home / "bin" / name

    @property
    def container_classpath(self) -> list[str]:
        return [
            f"{self.home}/share/hadoop/{component}/{jars}"
            for component in ("common", "hdfs", "yarn", "mapreduce")
            for jars in ("*", "lib/*")
        ]

    @property
    def jvm_flags(self) -> list[str]:
        archive = class_archive.location(self.home)
        return [*JVM_FLAGS, *([f"-XX:SharedArchiveFile={archive}"] if archive.exists() else [])]

    @property
    def container_jvm_flags(self) -> list[str]:
        if not class_archive.location(self.home).exists():
            return self.jvm_flags
        # YARN puts the task's folder first on CLASSPATH, which would disable the archive.
        classpath = ["-cp", f"{class_archive.classpath(self.home)}:$CLASSPATH"]
        # A quicker start. Not for clients, whose output the JVM's warning about it would spoil.
        unverified = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]
        return [*self.jvm_flags, *unverified, *classpath]


def find_or_install() -> Distribution:
    java_home = find_java_home()
    if chosen := os.environ.get("HADOOP_HOME"):
        distribution = Distribution(Path(chosen).resolve(), java_home)
        if not distribution.program("hadoop").is_file():
            raise SetupError(f"HADOOP_HOME is {chosen}, which has no bin/hadoop")
        return distribution

    distribution = Distribution(cache_dir() / f"hadoop-{_fingerprint(java_home)}", java_home)
    require_plain_path(distribution.home)
    with exclusive_lock(cache_dir() / "hadoop.lock"):
        complete = distribution.home / "complete"
        if not complete.exists():
            _assemble(distribution)
            complete.touch()
    return distribution


def require_plain_path(path: Path) -> None:
    """Hadoop pastes paths into shell commands, URIs and comma-separated lists unquoted."""
    if not all(character.isalnum() or character in "/._-+@" for character in str(path)):
        raise SetupError(f"Hadoop cannot use {path}: choose a path without spaces or punctuation")


def _fingerprint(java_home: Path) -> str:
    # The class archive is valid for one build of Java only.
    inputs = (POM, LAUNCHER, LOG_SETTINGS, java_home / "release")
    return hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:10]


def _assemble(distribution: Distribution) -> None:
    maven = shutil.which("mvn")
    if maven is None:
        raise SetupError("no mvn on PATH: install Maven, or set HADOOP_HOME to a Hadoop 3")
    home = distribution.home
    print(f"Assembling Hadoop in {home}", file=sys.stderr)
    shutil.rmtree(home, ignore_errors=True)
    libraries, tools = home / "share/hadoop/common/lib", home / "share/hadoop/tools/lib"
    for folder in (libraries, tools, home / "bin", home / "etc/hadoop"):
        folder.mkdir(parents=True)
    # The jars lack HDFS's web pages, and its daemons refuse to start without their folders.
    for web_app in ("hdfs", "datanode", "static"):
        (home / "share/hadoop/hdfs/webapps" / web_app).mkdir(parents=True)

    # Maven gets a copy of the POM, since it may write beside it.
    pom = shutil.copy(POM, home)
    log = home / "install.log"
    copy_jars = ["dependency:copy-dependencies", "-DincludeScope=runtime"]
    run_logged(
        "fetching Hadoop's jars",
        [maven, "--batch-mode", "--file", pom, *copy_jars, f"-DoutputDirectory={libraries}"],
        log,
    )
    for jar in libraries.glob("hadoop-streaming-*.jar"):
        jar.rename(tools / jar.name)
    for name in ("hadoop", "hdfs", "yarn", "mapred"):
        shutil.copy(LAUNCHER, distribution.program(name))
        distribution.program(name).chmod(0o755)
    shutil.copy(LOG_SETTINGS, home / "etc/hadoop")
    (home / "etc/hadoop/core-site.xml").write_text("<configuration/>\n")
    class_archive.build(home, distribution.java_home, log)
