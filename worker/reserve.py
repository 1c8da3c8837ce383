"""Room for SQLite, which can't even read without an index file beside the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection

from blogrec.core import disk

FILE_NAME = "reserve"
_BYTES = 2**20


def keep_or_spend() -> None:
    """Set some room aside while there is any, for a later start on a full disk."""
    file = settings.HOME / FILE_NAME
    if disk.is_full():
        file.unlink(missing_ok=True)
    else:
        file.write_bytes(bytes(_BYTES))


@contextmanager
def index_held() -> Iterator[None]:
    """The last connection to close deletes the index, and its room may then be taken."""
    if connection.vendor != "sqlite":
        yield
        return
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=60)) as database:
        database.execute("SELECT COUNT(*) FROM sqlite_master").fetchall()
        yield
