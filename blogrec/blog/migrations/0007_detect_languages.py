from django.apps.registry import Apps
from django.db import migrations, transaction

from blogrec.blog.site import new_edition
from blogrec.core.markdown.detection import detect_language

POSTS_AT_ONCE = 200


def detect_again(apps: Apps, _schema_editor: object) -> None:
    posts = apps.get_model("blog", "Post").objects.filter(chosen_language="")
    rows = posts.order_by("pk").values_list("pk", "title", "html", "language")
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:POSTS_AT_ONCE]):
        wrong: dict[str, list[int]] = {}
        for pk, title, html, stored in batch:
            if (found := detect_language(title, html)) != stored:
                wrong.setdefault(found, []).append(pk)
        with transaction.atomic():
            for language, ids in wrong.items():
                posts.filter(pk__in=ids).update(language=language)
        last = batch[-1][0]
    # `updated_at` stays, so this is what makes running processes drop their lists and pages.
    apps.get_model("blog", "Site").objects.update(edition=new_edition())


class Migration(migrations.Migration):
    # Each batch commits, so a large site is not locked throughout. Running it again is safe.
    atomic = False

    dependencies = [("blog", "0006_chosen_language")]

    operations = [migrations.RunPython(detect_again, migrations.RunPython.noop)]
