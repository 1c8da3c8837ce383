"""TF-IDF vectors of posts, and the posts nearest to them by cosine. A term is a word's CRC-32."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np
from scipy import sparse

from hadoop.blocks import Block, take_rows
from hadoop.kernels.sparse import matrix, neighbors

NEIGHBORS_KEPT = 30
_WORDS_COUNTED, _TERMS_KEPT = 120, 40
# Below this, two posts share only words that happen to occur in both.
_LEAST_COSINE = 0.03
_LINK_OR_TAG = re.compile(r"https?://[!-~]+|\]\([^)\s]*|</?[a-z][^<>]*>")


def text_block(posts: Sequence[int], texts: Sequence[str]) -> Block:
    joined = "\0".join(text.replace("\0", " ") for text in texts).encode()
    return {"post": np.array(posts, np.int32), "text": np.frombuffer(joined, np.uint8)}


def term_counts(block: Block) -> Block:
    """Rows of `post`, `term` and `count`."""
    from hadoop.text import words

    texts = block["text"].tobytes().decode().split("\0")
    texts = [_LINK_OR_TAG.sub(" ", text) for text in texts]
    counted = [
        Counter(filter(_has_meaning, words(text))).most_common(_WORDS_COUNTED) for text in texts
    ]
    pairs = [pair for post in counted for pair in post]
    return {
        "post": np.repeat(block["post"], [len(post) for post in counted]),
        "term": np.array([crc32(word.encode()) for word, _ in pairs], np.uint32),
        "count": np.array([count for _, count in pairs], np.uint16),
    }


def frequencies(counts: Block) -> Block:
    """Each `term` that several posts have, in order, and how many `posts`."""
    terms, posts = np.unique(counts["term"], return_counts=True)
    return take_rows({"term": terms, "posts": posts}, posts > 1)


def vectors_of(counts: Block, known: Block, post_count: int) -> Block:
    """Rows of `post`, `term` and `weight`: each post's strongest terms, at unit length."""
    place = np.searchsorted(known["term"], counts["term"])
    is_known = np.append(known["term"], 0)[place] == counts["term"]
    posts_with = np.where(is_known, np.append(known["posts"], 1)[place], 1).astype(np.float32)
    weight = (1 + np.log(counts["count"])) * np.log((post_count + 2) / posts_with)
    # The second bound keeps the product from growing with the square of the posts.
    too_common = min(max(3, 0.6 * post_count), max(3000, 0.02 * post_count))
    rows = {"post": counts["post"], "term": counts["term"], "weight": weight.astype(np.float32)}
    rows = take_rows(rows, posts_with <= too_common)
    rows = take_rows(rows, np.lexsort((-rows["weight"], rows["post"])))
    rank = np.arange(len(rows["post"])) - np.searchsorted(rows["post"], rows["post"])
    rows = take_rows(rows, rank < _TERMS_KEPT)
    lengths = np.sqrt(np.bincount(rows["post"], rows["weight"] ** 2)).astype(np.float32)
    return rows | {"weight": rows["weight"] / lengths[rows["post"]]}


def nearest(
    vectors: Block, posts: np.ndarray, top: int, threads: int = 1
) -> Iterator[tuple[np.ndarray, sparse.csr_matrix]]:
    """The neighbors of `posts` among all the vectors."""
    terms, columns = np.unique(vectors["term"], return_inverse=True)
    size = int(max(vectors["post"].max(initial=0), posts.max(initial=0))) + 1
    by_post = matrix(vectors["post"], columns, vectors["weight"], (size, len(terms) + 1))
    for ids, rows in neighbors(by_post, by_post.T.tocsr(), posts, top, threads):
        rows.data[rows.data < _LEAST_COSINE] = 0
        rows.eliminate_zeros()
        yield ids, rows


def _has_meaning(word: str) -> bool:
    """Small numbers only count parts and list items."""
    return len(word) > 2 or not word.isdigit()
