"""The posts nearest to a post in subject: by their words and, given vectors, their meaning.

Words are TF-IDF vectors, in which a term is a word's CRC-32.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from zlib import crc32

import numpy as np
from scipy import sparse

from hadoop.blocks import Block, join_blocks, take_rows
from hadoop.kernels import meanings
from hadoop.kernels.sparse import matrix, neighbors

NEIGHBORS_KEPT = 30
# From here on, two posts may be called similar.
LEAST_SIMILAR = 0.065
# Below this, two posts share only what happens to occur in both.
_LEAST_KEPT = 0.02
# Neighbors by words that meaning may then reorder.
_WORD_CANDIDATES = 100
_POSTS_AT_ONCE = 5000
_LINK_OR_TAG = re.compile(r"https?://[!-~]+|\]\([^)\s]*|</?[a-z][^<>]*>")
# Beside function words, these are in posts on any subject. A small site's counts can't show it.
_EVERYDAY_WORDS = """
actually already always another around back cannot come day don't done even ever every first get
give good got however know last let like little long look lot made make many may might much need
never new next now often one really right say see still sure take thing think time today two us
use want way well without work yet
我 你 他 她 它 我们 你们 他们 自己 大家 这 那 这个 那个 这些 那些 这样 这里 这种 一 一个 一些 一下
一种 一样 一点 个 些 也 都 就 还 又 再 才 很 更 最 太 不 没 没有 不是 有 要 会 能 可以 可能 需要
应该 把 被 让 给 对 从 到 向 为 以 用 于 而 但 但是 而且 因为 所以 如果 然后 就是 还是 或者 以及
上 下 中 里 后 前 时 时候 之后 之前 现在 今天 已经 来 去 说 看 做 想 着 过 得 地 之 其 等 好 多
其中 使用 进行 通过 非常 比较 觉得 知道
"""


def terms_kept(post_count: int) -> int:
    """More are more accurate, but the work of a run grows with them."""
    return min(max(2_000_000 // max(post_count, 1), 40), 150)


def characters_read(post_count: int) -> int:
    return 60 * terms_kept(post_count)


def text_block(posts: Sequence[int], texts: Sequence[str]) -> Block:
    joined = "\0".join(text.replace("\0", " ") for text in texts).encode()
    return {"post": np.array(posts, np.int32), "text": np.frombuffer(joined, np.uint8)}


def term_counts(block: Block, post_count: int) -> Block:
    """Rows of `post`, `term` and `count`."""
    from hadoop.text import words

    texts = block["text"].tobytes().decode().split("\0")
    texts = [_LINK_OR_TAG.sub(" ", text) for text in texts]
    most = 4 * terms_kept(post_count)
    counted = [Counter(filter(_is_telling, words(text))).most_common(most) for text in texts]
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
    """Rows of `post`, `term` and `weight`: each post's strongest terms, at about unit length."""
    # A range of posts at a time, since the work takes many times the memory of its result.
    groups = counts["post"] // _POSTS_AT_ONCE
    return join_blocks(
        _vectors_of(take_rows(counts, groups == group), known, post_count)
        for group in np.union1d(groups, [0])
    )


def _vectors_of(counts: Block, known: Block, post_count: int) -> Block:
    place = np.searchsorted(known["term"], counts["term"])
    is_known = np.append(known["term"], 0)[place] == counts["term"]
    posts_with = np.where(is_known, np.append(known["posts"], 1)[place], 1).astype(np.float32)
    # The root, as a cosine multiplies two weights. Squared, a few rare words would decide all.
    rarity = np.sqrt(np.log((post_count + 2) / posts_with).clip(min=0))
    weight = (1 + np.log(counts["count"])) * rarity
    # The second bound keeps the product from growing with the square of the posts.
    too_common = min(max(3, 0.6 * post_count), max(3000, 0.02 * post_count))
    # The larger the site, the likelier that a word of one post alone is a name or a slip.
    doubt = np.where(is_known, 1, 0.25 + 0.75 * 20 / (20 + post_count)).astype(np.float32)
    # Some of what that takes stays in the length, or a short post would be all one shared word.
    taken = np.bincount(counts["post"], weight**2 * (1 - doubt**2))
    taken = taken.clip(max=10 * np.log(post_count + 2))
    rows = {"post": counts["post"], "term": counts["term"], "weight": (weight * doubt).astype("f4")}
    order = np.lexsort((-rows["weight"] * rarity, rows["post"]))
    rows = take_rows(rows, order[posts_with[order] <= too_common])
    rank = np.arange(len(rows["post"])) - np.searchsorted(rows["post"], rows["post"])
    rows = take_rows(rows, rank < terms_kept(post_count))
    lengths = np.sqrt(np.bincount(rows["post"], rows["weight"] ** 2, len(taken)) + taken)
    return rows | {"weight": rows["weight"] / lengths.astype(np.float32)[rows["post"]]}


def nearest(
    vectors: Block, subjects: Block, posts: np.ndarray, top: int, threads: int = 1
) -> Iterator[tuple[np.ndarray, sparse.csr_matrix]]:
    """The neighbors of `posts`, among all that have word `vectors` or centered `subjects`."""
    terms, columns = np.unique(vectors["term"], return_inverse=True)
    size = int(max(ids.max(initial=0) for ids in (vectors["post"], subjects["post"], posts))) + 1
    by_post = matrix(vectors["post"], columns, vectors["weight"], (size, len(terms) + 1))
    has_meaning = len(subjects["post"]) > 0
    wanted = top and max(top, has_meaning * _WORD_CANDIDATES)
    slices = neighbors(by_post, by_post.T.tocsr(), posts, wanted, threads)
    for ids, rows in meanings.mixed_in(slices, subjects, top) if has_meaning else slices:
        rows.data[rows.data < _LEAST_KEPT] = 0
        rows.eliminate_zeros()
        yield ids, rows


def _is_telling(word: str) -> bool:
    """Small numbers only count parts and list items."""
    return word not in _idle_words() and (len(word) > 2 or not word.isdigit())


@cache
def _idle_words() -> frozenset[str]:
    from hadoop.text import words
    from hadoop.text.stop_words import STOP_WORDS

    return frozenset(words(" ".join([*STOP_WORDS, _EVERYDAY_WORDS])))
