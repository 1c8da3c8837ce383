"""Hadoop's command-line clients, each call with a time limit."""

import math
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from worker.children import Child

# Hadoop's clients would retry a dead master for up to 15 minutes.
ANSWER_SECONDS = 30
# A client's stack frames and routine notes, which bury the line that says what went wrong.
_NOISE = re.compile(r"\s+(at |\.\.\. \d+ more)|.* INFO ")
_DENIED = re.compile(r"Permission denied[^\n]*?: user=([^,\s]+)")


class ClusterError(Exception):
    pass


class ClusterDown(ClusterError):
    pass


class Refused(ClusterError):
    """HDFS does not let this user do that."""

    def __init__(self, message: str, user: str) -> None:
        super().__init__(message)
        self.user = user


def program(name: str) -> str:
    home = os.environ.get("HADOOP_HOME")
    if found := shutil.which(name, path=f"{home}/bin" if home else None):
        return str(Path(found).absolute())
    place = f"in {home}/bin" if home else "on PATH"
    raise ClusterError(f"There is no `{name}` program {place}. Set HADOOP_HOME to a Hadoop 3.")


def streaming_jar() -> str:
    if settings.HADOOP_STREAMING_JAR:
        if not Path(settings.HADOOP_STREAMING_JAR).is_file():
            raise ClusterError("BLOGREC_HADOOP_STREAMING_JAR names no file.")
        return str(Path(settings.HADOOP_STREAMING_JAR).absolute())
    tools = Path(program("hadoop")).resolve().parent.parent / "share/hadoop/tools/lib"
    for jar in tools.glob("hadoop-streaming-*.jar"):
        return str(jar)
    raise ClusterError(f"There is no Streaming jar in {tools}. Set BLOGREC_HADOOP_STREAMING_JAR.")


def call(
    name: str, *arguments: str, seconds: float = ANSWER_SECONDS, into: Path | None = None
) -> str:
    """The client's output, its log lines included. With `into`, that file gets all but those."""
    redirect = ["sh", "-c", 'exec "$@" > "$0"', str(into)] if into else []
    command = f"`{name} {' '.join(arguments[:2])}`"
    deadline, output = time.monotonic() + seconds, []
    # A long transfer is given its time only while the NameNode answers.
    next_check = time.monotonic() + ANSWER_SECONDS if seconds > ANSWER_SECONDS else math.inf
    with Child("hadoop.tether", [*redirect, program(name), *arguments]) as child:
        for line in child.lines():
            output.append(line)
            if time.monotonic() > deadline:
                raise ClusterError(f"{command} did not finish in {seconds:.0f} seconds.")
            if time.monotonic() > next_check:
                require_namenode()
                next_check = time.monotonic() + ANSWER_SECONDS
    if child.status:
        said = [line.strip() for line in output if line.strip() and not _NOISE.match(line)]
        message = f"{command} failed: {said[-1][:500] if said else 'no output'}"
        if denied := _DENIED.search("\n".join(said)):
            raise Refused(message, denied[1])
        raise ClusterError(message)
    return "".join(output)


def hdfs(*arguments: str, seconds: float = ANSWER_SECONDS) -> str:
    try:
        return call("hadoop", "fs", *arguments, seconds=seconds)
    except (ClusterDown, Refused):
        raise
    except ClusterError:
        require_namenode()
        raise


def require_namenode() -> None:
    _require("NameNode", "hadoop", "fs", "-stat", "hdfs:///")


def require_masters() -> None:
    """Raise an error that names the master that is down, if one is."""
    require_namenode()
    _require("ResourceManager", "yarn", "node", "-list")


def _require(master: str, name: str, *arguments: str) -> None:
    program(name)
    try:
        call(name, *arguments)
    except ClusterError as error:
        raise ClusterDown(f"The {master} does not answer. {error}") from None


def kill(application: str) -> None:
    # YARN may have forgotten it.
    with suppress(ClusterError):
        call("yarn", "application", "-kill", application)


def task_traceback(application: str) -> str:
    """What a failed task printed. YARN takes some seconds to gather an application's logs."""
    deadline = time.monotonic() + ANSWER_SECONDS
    while time.monotonic() < deadline:
        try:
            logs = call("yarn", "logs", "-applicationId", application, "-log_files", "stderr")
        except ClusterError:
            logs = ""
        if found := re.findall(r"^Traceback .*\n(?:\s.*\n)+.*", logs, re.MULTILINE):
            return found[-1]
        if "LogAggregationType: AGGREGATED" in logs:
            break
        time.sleep(2)
    return ""
