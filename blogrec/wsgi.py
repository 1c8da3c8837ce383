import gc
import os
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created


def map_the_database(connection: Any, **_: Any) -> None:
    """Another's write empties SQLite's cache, and mapped pages come back quicker than read ones.

    Not for jobs, which read each page once.
    """
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA mmap_size = {2**30}")


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blogrec.settings")
application = get_wsgi_application()
connection_created.connect(map_the_database)
# A page makes thousands of objects that go with it, so looking for cycles every 700 is wasted.
gc.set_threshold(20_000)
