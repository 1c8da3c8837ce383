"""import_events beside a bare `executemany`: python -m benchmarks.import_events [--events N]

The peer has the same rows ready in memory, with ids for names, sorted as the table's
index is, which is the fastest order. Only its insert is timed; the import is timed as a process.
"""

import argparse
import time
from pathlib import Path

import django
import polars as pl
from django.apps import apps
from django.db import connection, transaction

from benchmarks.generated import write_events
from benchmarks.measure import blogrec, report, scratch_site

MEMORY_LIMIT_MB = 1024


def bare_insert_seconds(file: Path) -> float:
    """Empty the events' table, then time filling it again."""
    from blogrec.behavior.models import Event, Kind

    users = dict(apps.get_model("accounts.User").objects.values_list("username", "pk"))
    posts = dict(apps.get_model("blog.Post").objects.values_list("key", "pk"))
    kinds = {kind.name.lower(): kind.value for kind in Kind}
    ids = {"user": users, "post": posts, "event": kinds}
    columns = [pl.col(name).replace_strict(values) for name, values in ids.items()]
    rows = pl.read_csv(file).select(*columns, "time").sort(*ids).rows()
    table = Event._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")
        started = time.perf_counter()
        with transaction.atomic():
            cursor.executemany(
                f"INSERT INTO {table} (user_id, post_id, kind, time) VALUES (%s, %s, %s, %s)", rows
            )
        return time.perf_counter() - started


def main(events: int) -> None:
    with scratch_site() as home:
        file = home / "events.csv"
        write_events(file, events, users=events // 10, posts=20_000)
        first, again = (blogrec("import_events", file, "--create-posts") for _ in range(2))
        print(f"import_events: {first}\nthe same file again: {again}")
        django.setup()
        report("time", first.seconds, bare_insert_seconds(file), 5)
        report("memory", max(first.peak_mb, again.peak_mb), MEMORY_LIMIT_MB, 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    main(parser.parse_args().events)
