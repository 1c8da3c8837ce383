from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from blogrec.blog.models import Label
from blogrec.core.disk import if_there_is_room
from search.models import LOGGED_LENGTH, QueryCount

DAYS_KEPT = 90


@if_there_is_room
def count_query(text: str, *, found: bool) -> None:
    """For the staff's report. The count is given up rather than keep a reader waiting."""
    which = {"day": timezone.localdate(), "text": Label.fold(text)[:LOGGED_LENGTH]}
    row, missed = QueryCount.objects.filter(**which), int(not found)
    with _without_queueing(), suppress(OperationalError):
        while not row.update(searches=F("searches") + 1, misses=F("misses") + missed):
            with suppress(IntegrityError), transaction.atomic():
                QueryCount.objects.create(**which, searches=1, misses=missed)
                break


@contextmanager
def _without_queueing() -> Iterator[None]:
    """SQLite has one write lock, and an import can hold it for a minute."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    driver = connection.connection
    (usual,) = driver.execute("PRAGMA busy_timeout").fetchone()
    driver.execute("PRAGMA busy_timeout = 100")
    try:
        yield
    finally:
        driver.execute(f"PRAGMA busy_timeout = {usual}")


def forget_old_queries() -> None:
    QueryCount.objects.filter(day__lte=timezone.localdate() - timedelta(DAYS_KEPT)).delete()
