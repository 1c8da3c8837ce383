"""A stored list: its post ids as little-endian int32, then its scores as float32."""

import struct
from collections.abc import Sequence

import numpy as np


def pack(posts: Sequence[int], scores: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(posts)}i{len(posts)}f", *posts, *scores)


def unpack(packed: bytes | memoryview) -> tuple[np.ndarray, np.ndarray]:
    count = len(packed) // 8
    return np.frombuffer(packed, "<i4", count), np.frombuffer(packed, "<f4", count, count * 4)
