"""Part files: a job's results, one `JSON key <TAB> JSON value` line each."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

# Streaming writes part-00000; Java jobs write part-r-00000 or part-m-00000.
_PART_NAME = re.compile(r"part-([mr]-)?\d+")


class DamagedOutput(Exception):
    pass


class PartProtocol:
    def __init__(self) -> None:
        self.lines_written = 0

    def read(self, line: bytes) -> tuple[Any, Any]:
        key, _, value = line.partition(b"\t")
        return orjson.loads(key), orjson.loads(value)

    def write(self, key: Any, value: Any) -> bytes:
        self.lines_written += 1
        option = orjson.OPT_SERIALIZE_NUMPY
        return orjson.dumps(key, option=option) + b"\t" + orjson.dumps(value, option=option)


def part_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("part-*") if _PART_NAME.fullmatch(path.name))


def read_parts(folder: Path) -> Iterator[tuple[Any, Any]]:
    protocol = PartProtocol()
    for path in part_files(folder):
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield protocol.read(line)
                except orjson.JSONDecodeError:
                    raise DamagedOutput(f"{path.name} is damaged at line {number}.") from None


def verify_parts(folder: Path, expected_lines: int) -> None:
    """Check the files against the tasks' own count, as no marker file is written everywhere."""
    found = 0
    for path in part_files(folder):
        chunk = b"\n"
        with path.open("rb") as file:
            for chunk in iter(lambda: file.read(2**22), b""):
                found += chunk.count(b"\n")
        if not chunk.endswith(b"\n"):
            raise DamagedOutput(f"{folder.name}/{path.name} is truncated: its last line is cut.")
    if found != expected_lines:
        raise DamagedOutput(
            f"A part file of {folder.name} is missing or truncated: "
            f"the job wrote {expected_lines:,} lines and {found:,} arrived."
        )
