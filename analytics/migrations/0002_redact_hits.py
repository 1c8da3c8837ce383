"""Takes secrets and the names of hidden posts out of all stored traffic."""

import shutil
from collections import Counter
from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, transaction
from django.db.models import Q
from django.utils import timezone

from analytics.models import JOB, logs_folder
from analytics.redaction import IsHidden, redacted, redacted_hits

HITS_AT_ONCE = 5000


def redact(apps: Apps, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "sqlite":
        # Otherwise the old text stays in the file's free space.
        schema_editor.connection.cursor().execute("PRAGMA secure_delete=ON")
    not_public = (
        ~Q(status="published") | Q(published_at__gt=timezone.now()) | Q(author__is_active=False)
    )
    posts = apps.get_model("blog", "Post").objects.filter(not_public)
    is_hidden = set(posts.values_list("slug", flat=True)).__contains__
    _redact_rows(apps.get_model("analytics", "Hit").objects, is_hidden)
    _redact_shards(apps.get_model("analytics", "Shard").objects, is_hidden)
    _redact_tallies(apps.get_model("analytics", "DayTally").objects, is_hidden)
    # Runs' copies of both, which nothing reads again.
    for folder in list((settings.JOB_FOLDER / JOB).glob("*/*/")):
        shutil.rmtree(folder, ignore_errors=True)


def _redact_rows(hits: Any, is_hidden: IsHidden) -> None:
    rows, last = hits.order_by("pk").values_list("pk", "url", "title", "referrer"), 0
    while batch := list(rows.filter(pk__gt=last)[:HITS_AT_ONCE]):
        with transaction.atomic():
            for pk, url, title, referrer in batch:
                safe = (*redacted(url, title, is_hidden), redacted(referrer, "", is_hidden)[0])
                if safe != (url, title, referrer):
                    hits.filter(pk=pk).update(url=safe[0], title=safe[1], referrer=safe[2])
        last = batch[-1][0]


def _redact_shards(shards: Any, is_hidden: IsHidden) -> None:
    for name in shards.values_list("name", flat=True):
        import polars as pl

        if (path := logs_folder() / f"{name}.parquet").exists():
            hits = pl.read_parquet(path, glob=False)
            if not (safe := redacted_hits(hits, is_hidden)).equals(hits):
                safe.write_parquet(draft := path.with_suffix(".part"), row_group_size=2**15)
                draft.replace(path)


def _redact_tallies(tallies: Any, is_hidden: IsHidden) -> None:
    for pk in list(tallies.values_list("pk", flat=True)):
        from hadoop.kernels.tally import pack_counts, unpack_counts

        row = tallies.filter(pk=pk)
        counts, pages = unpack_counts(bytes(row.values_list("counts").get()[0])), Counter[str]()
        for page, views in counts.get("page", Counter()).items():
            pages[redacted(page, "", is_hidden)[0]] += views
        if pages and pages != counts["page"]:
            row.update(counts=pack_counts(counts | {"page": pages}))


class Migration(migrations.Migration):
    # Each batch commits, so a large site is not locked throughout. Running it again is safe.
    atomic = False

    dependencies = [("analytics", "0001_initial"), ("blog", "0005_lists")]

    operations = [migrations.RunPython(redact, migrations.RunPython.noop)]
