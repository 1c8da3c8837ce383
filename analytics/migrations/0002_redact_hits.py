from django.apps.registry import Apps
from django.db import migrations, transaction
from django.db.models import Q
from django.utils import timezone

from analytics.redaction import redacted

HITS_AT_ONCE = 5000


def redact(apps: Apps, _schema_editor: object) -> None:
    hits = apps.get_model("analytics", "Hit").objects
    not_public = ~Q(status="published") | Q(published_at__gt=timezone.now())
    posts = apps.get_model("blog", "Post").objects.filter(not_public)
    is_hidden = set(posts.values_list("slug", flat=True)).__contains__
    rows, last = hits.order_by("pk").values_list("pk", "url", "title", "referrer"), 0
    while batch := list(rows.filter(pk__gt=last)[:HITS_AT_ONCE]):
        with transaction.atomic():
            for pk, url, title, referrer in batch:
                safe = (*redacted(url, title, is_hidden), redacted(referrer, "", is_hidden)[0])
                if safe != (url, title, referrer):
                    hits.filter(pk=pk).update(url=safe[0], title=safe[1], referrer=safe[2])
        last = batch[-1][0]


class Migration(migrations.Migration):
    # Each batch commits, so a large site is not locked throughout. Running it again is safe.
    atomic = False

    dependencies = [("analytics", "0001_initial"), ("blog", "0005_lists")]

    operations = [migrations.RunPython(redact, migrations.RunPython.noop)]
