"""Work that waits for other servers, which neither a request nor the 5-second task may do."""

import logging
from collections.abc import Callable
from threading import Lock, Thread

from django.db import connection, transaction

logger = logging.getLogger(__name__)


class OnAThread:
    """One thread a process. What it misses, the next tick finds."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work, self._running = work, Lock()

    def start(self) -> None:
        """Once the transaction commits."""
        transaction.on_commit(lambda: Thread(target=self._run, daemon=True).start())

    def _run(self) -> None:
        if self._running.acquire(blocking=False):
            try:
                self._work()
            except Exception:
                logger.exception("%s.%s failed", self._work.__module__, self._work.__name__)
            finally:
                self._running.release()
                connection.close()
