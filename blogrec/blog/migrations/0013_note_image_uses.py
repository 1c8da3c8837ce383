from django.apps.registry import Apps
from django.db import migrations

from blogrec.core.images import urls_in

POSTS_AT_ONCE = 200


def note_uses(apps: Apps, _schema_editor: object) -> None:
    use = apps.get_model("blog", "ImageUse")
    rows = apps.get_model("blog", "Post").objects.order_by("pk").values_list("pk", "cover", "body")
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:POSTS_AT_ONCE]):
        found = [(pk, url) for pk, cover, body in batch for url in urls_in(f"{cover} {body}")]
        use.objects.bulk_create([use(post_id=pk, url=url) for pk, url in found], batch_size=400)
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [("blog", "0012_image_uses")]

    operations = [migrations.RunPython(note_uses, migrations.RunPython.noop)]
