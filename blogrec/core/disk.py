"""A full disk: how to tell, and the writes that readers can do without."""

import errno
import shutil
import sqlite3
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from django.conf import settings
from django.db import Error

P = ParamSpec("P")

# Below this, counters and the cache leave what remains to people's own writes.
FULL_BELOW_BYTES = 4 * 2**20
# "Disk full" and "The table is full". Others quote the system's error.
_MYSQL_CODES = (1021, 1114)


def is_full() -> bool:
    return shutil.disk_usage(settings.HOME).free < FULL_BELOW_BYTES


def caused(error: BaseException | None) -> bool:
    """Whether the error comes from a lack of room, in the home or under the database."""
    if isinstance(error, Error):
        error = error.__cause__ or error
    if isinstance(error, sqlite3.OperationalError):
        # It reports no room for its own side files as an I/O error, or a file it can't open.
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL or is_full()
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT) or is_full()
    match error.args if error else ():
        case (int(code), str(message)):
            return code in _MYSQL_CODES or "No space left" in message
    return False


def if_there_is_room(write: Callable[P, None]) -> Callable[P, None]:
    """For bookkeeping done while someone reads, which a full disk must not stop."""

    @wraps(write)
    def attempt(*args: P.args, **kwargs: P.kwargs) -> None:
        if is_full():
            return
        try:
            write(*args, **kwargs)
        except (Error, OSError) as error:
            if not caused(error):
                raise

    return attempt
