"""Packed postings: which posts hold a term, and its BM25 weight in each as one byte.

Most terms share a row with the others whose keys begin with the same bits, so a million terms
need only thousands of rows. Such a row holds, little-endian: the number of terms (8 bytes),
their keys (8 each), where each one's postings end (4 each), post ids (4 each), weights (1 each).
A term found in many posts has a row to itself, with a weight for every post id.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hadoop.blocks import Block
from hadoop.text.keys import KEY_BITS
from hadoop.text.terms import Terms, run_starts

# The usual BM25 parameters (Robertson and Zaragoza, 2009).
K1, B = 1.2, 0.75
FULL_WEIGHT = 255
# Past one post id in eight, adding a whole array is quicker than picking out places in it.
_OWN_ROW_SHARE, _OWN_ROW_LEAST = 8, 1000
# The names of such rows sort between these.
OWN_ROWS = ("term:", "term;")


class Postings(NamedTuple):
    # None if there is a weight for every post id.
    posts: np.ndarray | None
    weights: np.ndarray
    total: int


NOWHERE = Postings(np.empty(0, np.uint32), np.empty(0, np.uint8), 0)


def bm25_weights(counts: np.ndarray, lengths: np.ndarray, average_length: float) -> np.ndarray:
    damping = K1 * (1 - B + B * lengths.astype(np.float32) / max(average_length, 1))
    return np.ceil(counts / (counts + damping) * FULL_WEIGHT).astype(np.uint8)


def shared_row(key: int, bits: int) -> str:
    return f"terms:{key >> (KEY_BITS - bits):x}"


def own_row(key: int) -> str:
    return f"term:{key:x}"


def spellings_row(initial: str) -> str:
    return f"words:{initial}"


def split_terms(terms: Terms, posts: np.ndarray, bits: int, partitions: int) -> Iterator[Block]:
    """A block for each partition. Each has every post's length, to work out the average."""
    starts = run_starts(terms.keys)
    keys, edges = terms.keys[starts], np.append(starts, len(terms.keys))
    first_rows = np.arange(partitions + 1, dtype=np.uint64) * 2**bits // partitions
    cuts = np.searchsorted(keys, first_rows << (KEY_BITS - bits))
    for first, last in pairwise(cuts):
        yield {
            "keys": keys[first:last],
            "sizes": np.diff(edges[first : last + 1]).astype(np.uint16),
            "documents": terms.documents[edges[first] : edges[last]],
            "counts": terms.counts[edges[first] : edges[last]],
            "posts": posts,
            "lengths": terms.lengths.astype(np.uint32),
        }


def totals(blocks: Sequence[Block]) -> tuple[int, float]:
    """The highest post id and the average length."""
    lengths = np.concatenate([block["lengths"] for block in blocks])
    return max(int(block["posts"].max()) for block in blocks), int(lengths.sum()) / len(lengths)


def pack_rows(blocks: Sequence[Block], bits: int) -> Iterator[tuple[str, bytes]]:
    """One partition's rows, the same in whatever batches its posts came."""
    last_post, average_length = totals(blocks)
    keys, numbers = np.unique(np.concatenate([b["keys"] for b in blocks]), return_inverse=True)
    # Term number, post id and weight in one number, for one quick sort.
    packed = np.repeat(numbers.astype(np.uint64), np.concatenate([b["sizes"] for b in blocks]))
    packed <<= 40
    packed |= np.concatenate([_posts_and_weights(block, average_length) for block in blocks])
    packed.sort()
    posts, weights = (packed >> 8).astype("<u4"), packed.astype(np.uint8)
    edges = np.append(run_starts(packed >> 40), len(packed))
    sizes = np.diff(edges)

    is_common = sizes >= max(last_post // _OWN_ROW_SHARE, _OWN_ROW_LEAST)
    for term in np.flatnonzero(is_common):
        row = np.zeros(last_post + 1, np.uint8)
        row[posts[edges[term] : edges[term + 1]]] = weights[edges[term] : edges[term + 1]]
        yield own_row(int(keys[term])), row.tobytes()

    rest = np.repeat(~is_common, sizes)
    keys, posts, weights = keys[~is_common].astype("<u8"), posts[rest], weights[rest]
    edges = np.append(0, np.cumsum(sizes[~is_common]))
    cuts = [*run_starts(keys >> (KEY_BITS - bits)).tolist(), len(keys)]
    for first, last in pairwise(cuts):
        span = slice(edges[first], edges[last])
        ends = (edges[first + 1 : last + 1] - span.start).astype("<u4")
        columns = [keys[first:last], ends, posts[span], weights[span]]
        row_start = (last - first).to_bytes(8, "little")
        yield (
            shared_row(int(keys[first]), bits),
            b"".join([row_start, *(c.tobytes() for c in columns)]),
        )


def _posts_and_weights(block: Block, average_length: float) -> np.ndarray:
    documents = block["documents"]
    weights = bm25_weights(block["counts"], block["lengths"][documents], average_length)
    return (block["posts"].astype(np.uint64) << 8)[documents] | weights


def read_own_row(row: bytes) -> Postings:
    weights = np.frombuffer(row, np.uint8)
    return Postings(None, weights, int(np.count_nonzero(weights)))


def read_shared_row(row: bytes, key: int) -> Postings:
    """Copies the term's part, so that keeping it does not keep the row."""
    terms = _number_at(row, 0)
    ends_at, posts_at = 8 + 8 * terms, 8 + 12 * terms
    place = row.find(key.to_bytes(8, "little"), 8, ends_at)
    while place > 0 and place % 8:
        place = row.find(key.to_bytes(8, "little"), place + 1, ends_at)
    if place < 0:
        return NOWHERE
    end_at = ends_at + (place - 8) // 2
    first, last = _number_at(row, end_at - 4) if place > 8 else 0, _number_at(row, end_at)
    weights_at = posts_at + 4 * _number_at(row, posts_at - 4)
    posts = np.frombuffer(row[posts_at + 4 * first : posts_at + 4 * last], "<u4")
    weights = np.frombuffer(row[weights_at + first : weights_at + last], np.uint8)
    return Postings(posts, weights, last - first)


def _number_at(row: bytes, place: int) -> int:
    return int.from_bytes(row[place : place + 4], "little")
