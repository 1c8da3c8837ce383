"""What a launched job tells the worker, as marked lines among its log."""

import json
import os
from contextlib import suppress
from typing import Any

_MARK = "blogrec report: "


def report(**facts: Any) -> None:
    # Unbuffered, and past the streams that mrjob swaps. The reader may have been killed.
    with suppress(BrokenPipeError):
        os.write(1, f"\n{_MARK}{json.dumps(facts)}\n".encode())


def reported(line: str) -> dict[str, Any]:
    return json.loads(line.removeprefix(_MARK)) if line.startswith(_MARK) else {}
