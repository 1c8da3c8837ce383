from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q
from django.utils import timezone


def note_released_posts(apps: Apps, _schema_editor: object) -> None:
    """What was out before the upgrade is no news. Scheduled posts will be."""
    Announcement = apps.get_model("news", "Announcement")
    posts = apps.get_model("blog", "Post").objects.filter(
        ~Q(published_at__gt=timezone.now()), status__in=["published", "friends"]
    )
    rows = posts.values_list("pk", "revision")
    Announcement.objects.bulk_create(
        (Announcement(post_id=pk, revision=revision) for pk, revision in rows), batch_size=400
    )


class Migration(migrations.Migration):
    dependencies = [("news", "0001_initial")]
    operations = [migrations.RunPython(note_released_posts, migrations.RunPython.noop)]
