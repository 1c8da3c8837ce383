"""How long saving a post holds the write lock, long beside short: python -m benchmarks.saving"""

import random
import time
from typing import Any

import django
from django.db import connection

from benchmarks.measure import report, scratch_site

ROUNDS = 9
SHORT, LONG = 500, 500_000
WORDS = {
    "English": ["the ", "server ", "keeps ", "every ", "**word** ", "that ", "is ", "typed. "],
    "Chinese": ["服务器", "保存", "每一个", "**字**", "，", "写作", "文章", "。"],
}


class LockTimer:
    """Times each transaction, from its first statement to the end of its commit."""

    def __init__(self) -> None:
        self.holds: list[float] = []
        self._started: float | None = None
        commit = connection.commit

        def timed_commit() -> None:
            commit()
            if self._started:
                self.holds.append(time.perf_counter() - self._started)
            self._started = None

        connection.commit = timed_commit  # type: ignore[method-assign]
        connection.execute_wrappers.append(self._note)

    def _note(self, execute: Any, sql: str, *rest: Any) -> Any:
        if not self._started and (connection.in_atomic_block or sql.startswith("BEGIN")):
            self._started = time.perf_counter()
        return execute(sql, *rest)


def text(words: list[str], length: int, seed: int) -> str:
    choose = random.Random(seed).choices
    return "\n\n".join("".join(choose(words, k=100)) for _ in range(length // 100))[:length]


def main() -> None:
    with scratch_site():
        django.setup()
        from blogrec.accounts.models import User
        from blogrec.blog.actions import create_post, update_post

        author, timer = User.objects.create(username="writer", is_trusted=True), LockTimer()
        if connection.vendor == "sqlite":
            # A commit goes on to copy the log into the database, but has let go of the lock.
            connection.cursor().execute("PRAGMA wal_autocheckpoint=0")
        for language, words in WORDS.items():
            holds: dict[tuple[str, int], list[float]] = {}
            for turn in range(ROUNDS):
                for length in (SHORT, LONG):
                    post = create_post(author, title="A", body=text(words, length, 0), tags=["a"])
                    holds.setdefault(("new post", length), []).append(timer.holds[-1])
                    edits: dict[str, dict[str, Any]] = {
                        "new text": {"body": text(words, length, turn + 1)},
                        "new title": {"title": "Another title"},
                        "publishing": {"status": "published"},
                    }
                    for name, changes in edits.items():
                        timer.holds.clear()
                        update_post(post, tags=["a"], **changes)
                        holds.setdefault((name, length), []).append(max(timer.holds))
                    if connection.vendor == "sqlite":
                        connection.cursor().execute("PRAGMA wal_checkpoint(RESTART)")
            for name in ("new post", *edits):
                # The best round, since the others include time given to other processes.
                long, short = (1000 * min(holds[name, n]) for n in (LONG, SHORT))
                report(f"{language}, {name} (ms)", long, short, 2)


if __name__ == "__main__":
    main()
