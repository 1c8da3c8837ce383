"""Results kept in this process's memory.

A key must hold everything that its result depends on, so nothing is ever invalidated.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Memo(Generic[T]):
    def __init__(self, capacity: int, size_of: Callable[[T], int] = sys.getsizeof) -> None:
        self._results: LRUCache[Any, T] = LRUCache(capacity, size_of)
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            return self._results.get(key)

    def put(self, key: Hashable, result: T) -> T:
        # A result larger than the whole memo is simply not kept.
        with self._lock, suppress(ValueError):
            self._results[key] = result
        return result

    def get_or_make(self, key: Hashable, make: Callable[[], T]) -> T:
        known = self.get(key)
        return self.put(key, make()) if known is None else known
