"""What pages note for later. It is gathered in memory, so showing a page writes nothing."""

import logging
import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from django.conf import settings
from django.db import Error, connection

from blogrec.core.disk import if_there_is_room

logger = logging.getLogger(__name__)

T = TypeVar("T")


class Gatherer(Generic[T]):
    """Hands a process's notes to `write`, a few seconds after the first of them."""

    def __init__(self, write: Callable[[list[T]], None]) -> None:
        self._write, self._lock = write, threading.Lock()
        self._notes: list[T] = []

    def add(self, notes: Iterable[T]) -> None:
        with self._lock:
            was_empty = not self._notes
            self._notes += notes
            if was_empty and self._notes and settings.RECOMMEND_TALLY_SECONDS:
                threading.Timer(settings.RECOMMEND_TALLY_SECONDS, self._in_background).start()

    def drop(self, is_unwanted: Callable[[T], bool]) -> None:
        with self._lock:
            self._notes = [note for note in self._notes if not is_unwanted(note)]

    def take(self) -> list[T]:
        with self._lock:
            notes, self._notes = self._notes, []
        return notes

    def store(self) -> None:
        if notes := self.take():
            if_there_is_room(self._write)(notes)

    def _in_background(self) -> None:
        try:
            self.store()
        except Error as error:
            logger.warning("The notes for %s were dropped: %s", self._write.__module__, error)
        finally:
            connection.close()
