"""What a cluster's node runs: `python -m hadoop.task MODULE:CLASS PACKED_ARGUMENTS [FILE URI]`."""

import base64
import json
import pkgutil
import sys


def pack_arguments(arguments: list[str]) -> str:
    """As one word: Streaming splits a command itself, and loses empty words and some quotes."""
    return base64.b64encode(json.dumps(arguments).encode()).decode()


if __name__ == "__main__":
    _, job, packed, *whole_file = sys.argv
    pkgutil.resolve_name(job)([*json.loads(base64.b64decode(packed)), *whole_file]).execute()
