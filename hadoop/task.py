"""What a cluster's node runs: `python -m hadoop.task MODULE:CLASS PACKED_ARGUMENTS [whole]`.

Streaming hands a mapper lines, so a whole file travels as lines of base64. The task then needs
no `hadoop` program and no right of its own to read HDFS.
"""

import base64
import json
import os
import pkgutil
import sys
from pathlib import Path

# Also keeps Hadoop from unpacking a file whose own name ends in .gz.
WHOLE_SUFFIX = ".b64"
_LINE_BYTES = 3 * 2**14


def pack_arguments(arguments: list[str]) -> str:
    """As one word: Streaming splits a command itself, and loses empty words and some quotes."""
    return base64.b64encode(json.dumps(arguments).encode()).decode()


def pack_whole_file(source: Path, target: Path) -> None:
    with source.open("rb") as file, target.open("wb") as packed:
        while chunk := file.read(_LINE_BYTES):
            packed.write(base64.b64encode(chunk) + b"\n")


def _receive_whole_file() -> list[str]:
    uri = os.environ["mapreduce_map_input_file"].removesuffix(WHOLE_SUFFIX)  # noqa: SIM112
    path = Path(f"input-{uri.rpartition('/')[2]}")
    with path.open("wb") as file:
        file.writelines(map(base64.b64decode, sys.stdin.buffer))
    return [str(path), uri]


if __name__ == "__main__":
    _, job, packed, *whole = sys.argv
    arguments = json.loads(base64.b64decode(packed)) + (_receive_whole_file() if whole else [])
    pkgutil.resolve_name(job)(arguments).execute()
