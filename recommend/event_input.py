"""The events as the input files of a run's stages, all written in one pass."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np

from blogrec.core.progress import progress
from hadoop.blocks import BlockProtocol, take_rows
from hadoop.kernels.visits import WRITTEN
from recommend import export

# Each task of these parts holds nearly all of its input. Past so many events they learn from a
# sample of the readers, so that their memory stops growing.
MOST_EVENTS = {
    "tuning": 4_000_000,
    "factors": 10_000_000,
    "rp3": 10_000_000,
    "co-readers": 10_000_000,
}


def share_of_readers(part: str, events: int) -> float:
    return min(MOST_EVENTS.get(part, events) / events, 1) if events else 1


def write_events(shares: dict[Path, float], size: int, *, in_full: bool) -> int:
    """Each file gets its share of the readers, and every post's publication.

    Returns the time of the last event.
    """
    last = 0
    with ExitStack() as stack:
        files = [(stack.enter_context(path.open("wb")), share) for path, share in shares.items()]
        blocks = progress(export.event_blocks(size, in_full=in_full), "Exporting", unit="block")
        for number, block in enumerate(blocks):
            last = max(last, int(block["time"].max()) if in_full else 0)
            # Multiples of the golden ratio spread any run of ids evenly, and alike in every run.
            lots = np.where(block["kind"] == WRITTEN, 0, block["user"] * 0.6180339887498949 % 1)
            for file, share in files:
                if len((rows := take_rows(block, lots < share))["user"]):
                    file.write(BlockProtocol().write(number, rows) + b"\n")
    return last
