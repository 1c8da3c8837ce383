"""What the text model says that posts are about. A block of subjects has `post` and `vector`."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from hadoop.blocks import Block
from hadoop.kernels.sparse import matrix

# Meaning counts 0.4 times as much as words. The sum is scaled to what words alone usually give.
_WORDS_WEIGHT, _MEANING_WEIGHT = 5 / 12, 1 / 6
_INT8_SCALE = 127
_CELLS_AT_ONCE = 8_000_000


def center_of(vectors: np.ndarray) -> np.ndarray:
    """What all of a site's posts have in common. A few posts show only a little of that."""
    return (vectors.sum(axis=0) / (len(vectors) + 10)).astype(np.float32)


def centered(posts: np.ndarray, vectors: np.ndarray, center: np.ndarray) -> Block:
    """Subjects as int8, whose cosine counts only what sets two posts apart from the site."""
    vectors = vectors - center
    vectors *= _INT8_SCALE / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return {"post": posts.astype(np.int32), "vector": vectors.round().astype(np.int8)}


def no_subjects() -> Block:
    return {"post": np.empty(0, np.int32), "vector": np.empty((0, 0), np.int8)}


def mixed_in(
    by_words: Iterable[tuple[np.ndarray, sparse.csr_matrix]], subjects: Block, top: int
) -> Iterator[tuple[np.ndarray, sparse.csr_matrix]]:
    """Each row's `top` posts (0: all) by words and meaning. A pair that lacks a vector keeps
    its score by words.
    """
    order = np.argsort(subjects["post"])
    known, vectors = subjects["post"][order], subjects["vector"][order].astype(np.float32)
    step = max(_CELLS_AT_ONCE // len(known), 1)
    for all_ids, all_rows in by_words:
        place_of = np.full(all_rows.shape[1], -1)
        place_of[known] = np.arange(len(known))
        for start in range(0, len(all_ids), step):
            ids, words = all_ids[start : start + step], all_rows[start : start + step].tocoo()
            own, other = place_of[ids], place_of[words.col]
            has_both = (own[words.row] >= 0) & (other >= 0)
            # Sums of whole numbers are exact, so every split into tasks gives the same scores.
            scores = vectors[own] @ vectors.T
            scores *= np.float32(_MEANING_WEIGHT / _INT8_SCALE**2)
            scores[words.row[has_both], other[has_both]] += _WORDS_WEIGHT * words.data[has_both]
            scores[own < 0] = 0
            scores[np.arange(len(ids)), own] = 0
            rows, places = np.nonzero(scores > _floors(scores, top))
            found = matrix(
                np.concatenate([rows, words.row[~has_both]]),
                np.concatenate([known[places], words.col[~has_both]]),
                np.concatenate([scores[rows, places], words.data[~has_both]]),
                words.shape,
            )
            yield ids, _best(found, top)


def _floors(scores: np.ndarray, top: int) -> np.ndarray:
    """For each row, a positive score that its `top` lie above. A sample spares a full sort."""
    sample = scores[:, :: max(scores.shape[1] // 4096, 1)]
    if not 0 < top < sample.shape[1]:
        return np.zeros((len(scores), 1), np.float32)
    nth = np.partition(sample, -top, axis=1)[:, -top, None]
    return np.nextafter(nth, np.float32(0)).clip(min=0)


def _best(rows: sparse.csr_matrix, top: int) -> sparse.csr_matrix:
    """Each row's `top` cells, best first."""
    unchanged = sparse.identity(rows.shape[1], np.float32, "csr")
    return sp_matmul_topn(rows, unchanged, top or rows.shape[1], 0.0, sort=True)
