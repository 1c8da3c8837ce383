"""What a request achieved. Actions say so here, and traffic credits it to the visit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntFlag


class Goal(IntFlag):
    """Hits store these numbers."""

    registration = 1
    subscription = 2
    like = 4
    comment = 8


_reached: ContextVar[list[Goal] | None] = ContextVar("goals", default=None)


def reach(goal: Goal) -> None:
    """Does nothing outside a request, as in an import."""
    if (goals := _reached.get()) is not None:
        goals.append(goal)


@contextmanager
def watching() -> Iterator[list[Goal]]:
    goals: list[Goal] = []
    token = _reached.set(goals)
    try:
        yield goals
    finally:
        _reached.reset(token)
