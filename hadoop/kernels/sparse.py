"""Sparse products that keep only each row's best columns. Ids are used as indexes."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

# Far beyond any sum of scores, yet well inside float32.
_BARRED = np.float32(-1e30)
_ROWS_AT_ONCE = 4096


def matrix(
    rows: np.ndarray, columns: np.ndarray, values: Any, shape: tuple[int, int]
) -> sparse.csr_matrix:
    values = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return sparse.csr_matrix((values, (rows, columns)), shape=shape)


class TopProduct:
    """Multiplies by one matrix many times, leaving out chosen cells of each result."""

    def __init__(self, right: sparse.csr_matrix, threads: int = 1) -> None:
        # With these extra rows the product itself sinks a barred cell below zero,
        # so a row needs no spare places for columns that would be dropped afterwards.
        sink = sparse.identity(right.shape[1], np.float32, "csr") * _BARRED
        self._right = sparse.vstack([right, sink], "csr", np.float32)
        self._threads = threads

    def __call__(
        self, left: sparse.csr_matrix, barred: sparse.csr_matrix, top: int
    ) -> sparse.csr_matrix:
        """Each row's `top` positive cells (0: all), best first. Rows don't affect each other."""
        left = sparse.hstack([left, barred], "csr", np.float32)
        left.sort_indices()
        top = top or self._right.shape[1]
        return sp_matmul_topn(left, self._right, top, 0.0, sort=True, n_threads=self._threads)


def neighbors(
    left: sparse.csr_matrix, right: sparse.csr_matrix, posts: np.ndarray, top: int, threads: int
) -> Iterator[tuple[np.ndarray, sparse.csr_matrix]]:
    """The `top` other posts in the rows `posts` of left x right, a slice at a time."""
    product = TopProduct(right, threads)
    for start in range(0, len(posts), _ROWS_AT_ONCE):
        ids = posts[start : start + _ROWS_AT_ONCE]
        itself = matrix(np.arange(len(ids)), ids, 1, (len(ids), right.shape[1]))
        yield ids, product(left[ids], itself, top)


def row_lists(ids: np.ndarray, rows: sparse.csr_matrix) -> Iterator[tuple[int, dict[str, Any]]]:
    """Part-file records of the rows that aren't empty."""
    bounds = rows.indptr.tolist()
    for key, start, end in zip(ids.tolist(), bounds, bounds[1:], strict=False):
        if end > start:
            yield key, {"posts": rows.indices[start:end], "scores": rows.data[start:end]}


def matrix_of_lists(records: Iterable[tuple[int, dict[str, Any]]], size: int) -> sparse.csr_matrix:
    """The square matrix that `row_lists` wrote."""
    rows = {
        key: (np.array(value["posts"], np.int32), np.array(value["scores"], np.float32))
        for key, value in records
    }
    if not rows:
        return sparse.csr_matrix((size, size), dtype=np.float32)
    keys = sorted(rows)
    lengths = np.zeros(size + 1, np.int32)
    lengths[np.array(keys) + 1] = [len(rows[key][0]) for key in keys]
    columns, values = (np.concatenate([rows[key][part] for key in keys]) for part in (0, 1))
    return sparse.csr_matrix((values, columns, lengths.cumsum()), shape=(size, size))
