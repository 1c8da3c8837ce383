"""The cache in the home. While the disk is full, each process keeps its own in memory."""

import sqlite3
from collections.abc import Callable
from functools import cached_property
from typing import Any

from diskcache import DjangoCache
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache

from blogrec.core import disk


def _wherever_there_is_room(name: str) -> Callable[..., Any]:
    def call(self: "HomeCache", *args: Any, **kwargs: Any) -> Any:
        if not disk.is_full():
            try:
                return getattr(self._on_disk, name)(*args, **kwargs)
            except (sqlite3.Error, OSError) as error:
                if not disk.caused(error):
                    raise
        return getattr(self._in_memory, name)(*args, **kwargs)

    return call


class HomeCache(BaseCache):
    def __init__(self, location: str, options: dict[str, Any]) -> None:
        super().__init__(options)
        self._location, self._options = location, options
        self._in_memory = LocMemCache(location, options | {"OPTIONS": {"MAX_ENTRIES": 10_000}})

    @cached_property
    def _on_disk(self) -> DjangoCache:
        """Opening it writes, too, and takes longer than using it, so it stays open."""
        return DjangoCache(self._location, self._options)

    add = _wherever_there_is_room("add")
    clear = _wherever_there_is_room("clear")
    delete = _wherever_there_is_room("delete")
    get = _wherever_there_is_room("get")
    incr = _wherever_there_is_room("incr")
    set = _wherever_there_is_room("set")
    touch = _wherever_there_is_room("touch")
