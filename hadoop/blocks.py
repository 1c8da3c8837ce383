"""Blocks: named arrays that travel between tasks as one line, `JSON key <TAB> base64 npz`."""

import base64
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import orjson

Block = dict[str, np.ndarray]


class BlockProtocol:
    def read(self, line: bytes) -> tuple[Any, Block]:
        key, _, payload = line.partition(b"\t")
        with np.load(io.BytesIO(base64.b64decode(payload))) as arrays:
            return orjson.loads(key), dict(arrays)

    def write(self, key: Any, block: Block) -> bytes:
        payload = io.BytesIO()
        np.savez(payload, allow_pickle=False, **block)
        return orjson.dumps(key) + b"\t" + base64.b64encode(payload.getbuffer())


def write_blocks(path: Path, blocks: Iterable[Block]) -> None:
    """Write a job's input, each block keyed by its position."""
    with path.open("wb") as file:
        for position, block in enumerate(blocks):
            file.write(BlockProtocol().write(position, block) + b"\n")


def read_blocks(path: Path) -> Iterable[Block]:
    with path.open("rb") as file:
        for line in file:
            yield BlockProtocol().read(line)[1]


def join_blocks(blocks: Iterable[Block]) -> Block:
    blocks = list(blocks)
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def take_rows(block: Block, rows: np.ndarray) -> Block:
    return {name: column[rows] for name, column in block.items()}


def is_among(posts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """`np.isin` for post ids. For a few hundred, its set-up would outweigh the work."""
    # The spare last place is read by every later post.
    marks = np.zeros(int(wanted.max(initial=0)) + 2, bool)
    marks[wanted] = True
    return marks.take(posts, mode="clip")
