"""A stored list: its post ids as little-endian int32, then its scores as float32."""

import struct
from collections.abc import Sequence

import numpy as np


def pack(posts: Sequence[int], scores: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(posts)}i{len(posts)}f", *posts, *scores)


def unpack(packed: bytes | memoryview) -> tuple[np.ndarray, np.ndarray]:
    count = len(packed) // 8
    return np.frombuffer(packed, "<i4", count), np.frombuffer(packed, "<f4", count, count * 4)


def pairs(packed: bytes | memoryview | None) -> list[tuple[int, float]]:
    """Post and score, best first."""
    posts, scores = unpack(packed or b"")
    return sorted(zip(posts.tolist(), scores.tolist(), strict=True), key=lambda p: (-p[1], p[0]))
