"""A stored list: its post ids as little-endian int32, then its scores as float32."""

import struct
from collections.abc import Collection, Sequence
from itertools import accumulate

import numpy as np


def pack(posts: Sequence[int], scores: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(posts)}i{len(posts)}f", *posts, *scores)


def unpack(packed: bytes | memoryview) -> tuple[np.ndarray, np.ndarray]:
    count = len(packed) // 8
    return np.frombuffer(packed, "<i4", count), np.frombuffer(packed, "<f4", count, count * 4)


def unpack_all(lists: Collection[bytes]) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """The posts and scores of one list after another, and each list's length."""
    posts = b"".join([one[: len(one) // 2] for one in lists])
    scores = b"".join([one[len(one) // 2 :] for one in lists])
    return *unpack(posts + scores), [len(one) // 8 for one in lists]


def join_lists(lists: Sequence[bytes]) -> tuple[bytes, bytes]:
    """Several packed lists as one, and where each of them ends."""
    return b"".join(lists), struct.pack(f"<{len(lists)}i", *accumulate(map(len, lists)))


def list_at(joined: bytes | memoryview, ends: bytes | memoryview, place: int) -> bytes | memoryview:
    bounds = [0, *np.frombuffer(ends, "<i4")]
    return joined[bounds[place] : bounds[place + 1]]


def pairs(packed: bytes | memoryview | None) -> list[tuple[int, float]]:
    """Post and score, best first."""
    posts, scores = unpack(packed or b"")
    return sorted(zip(posts.tolist(), scores.tolist(), strict=True), key=lambda p: (-p[1], p[0]))
