"""One `serve` or `restore` at a time in a home."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management.base import CommandError

FILE_NAME = "lock"


@contextmanager
def held() -> Iterator[None]:
    with (settings.HOME / FILE_NAME).open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(
                f"`serve` or `restore` is already running in {settings.HOME}. Stop it first."
            ) from None
        yield
