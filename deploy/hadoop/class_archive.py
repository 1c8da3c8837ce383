"""Builds a class-data-sharing archive, which spares each JVM parsing and verifying Hadoop."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .host import run_logged
from .java import JVM_FLAGS

# What clients, application masters and tasks load. Daemons start once, so theirs are left out.
SHORT_LIVED_JARS = re.compile(
    r"hadoop-(common|auth|hdfs-client|yarn-(api|common|client)|streaming|shaded-protobuf_\w+"
    r"|mapreduce-client-(app|common|core|jobclient))-\d"
    r"|(avro|guice|jackson-(core|databind)|jersey-(core|server)|jetty-(http|io|server|util))-\d"
)


def location(home: Path) -> Path:
    return home / "classes.jsa"


def classpath(home: Path) -> str:
    """Must match the start of the classpath in launcher.sh."""
    return f"{home}/share/hadoop/common/lib/*:{home}/share/hadoop/tools/lib/*"


def build(home: Path, java_home: Path, log: Path) -> None:
    java: list[str | Path] = [java_home / "bin/java", *JVM_FLAGS]
    class_list = home / "classes.list"
    # A real call finds the classes that Hadoop needs from the JDK and the smaller libraries.
    with_settings = ["-cp", f"{classpath(home)}:{home}/etc/hadoop"]
    list_folder = ["org.apache.hadoop.fs.FsShell", "-ls", home.as_uri()]
    run_logged(
        "listing Hadoop's classes",
        [*java, f"-XX:DumpLoadedClassList={class_list}", *with_settings, *list_folder],
        log,
    )
    recorded = class_list.read_text().splitlines()
    recorded_names = {line.split(" ")[0] for line in recorded}
    others = sorted(set(_short_lived_classes(home)) - recorded_names)
    class_list.write_text("\n".join([*recorded, *others, ""]))
    files = [f"-XX:SharedClassListFile={class_list}", f"-XX:SharedArchiveFile={location(home)}"]
    dump = ["-Xshare:dump", "-cp", classpath(home), *files]
    run_logged("archiving Hadoop's classes", [*java, *dump], log)


def _short_lived_classes(home: Path) -> Iterator[str]:
    for jar in home.glob("share/hadoop/*/lib/*.jar"):
        if SHORT_LIVED_JARS.match(jar.name):
            with zipfile.ZipFile(jar) as contents:
                for name in contents.namelist():
                    if name.endswith(".class") and "-" not in name:
                        yield name.removesuffix(".class")
