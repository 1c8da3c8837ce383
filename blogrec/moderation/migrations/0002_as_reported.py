from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def copy_subjects(apps: Any, schema_editor: Any) -> None:
    """The present text is the nearest to the reported one, but a draft's is nobody's to read."""
    for report in apps.get_model("moderation", "Report").objects.all():
        if post := report.post:
            if post.status in ("draft", "private"):
                continue
            tags = " ".join(sorted(f"#{tag.name}" for tag in post.tags.all()))
            report.title, parts = post.title, [post.summary, post.cover, post.body, tags]
        elif comment := report.comment:
            report.title, parts = " ".join(comment.body.split())[:80], [comment.body]
        else:
            user = report.account
            report.title, parts = user.username, [user.nickname, user.bio, user.website]
        report.text = "\n\n".join(filter(None, parts))
        report.save()


def link_entries(apps: Any, schema_editor: Any) -> None:
    """An entry from before the account is about an earlier namesake."""
    entries = apps.get_model("moderation", "LogEntry").objects
    names = set(entries.values_list("account_name", flat=True))
    for name in names:
        if user := apps.get_model("accounts", "User").objects.filter(username=name).first():
            own = entries.filter(account_name=name, created_at__gte=user.date_joined)
            own.update(account=user)


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0001_initial"),
        ("accounts", "0003_languages"),
        ("blog", "0011_renderer"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="logentry",
            name="account",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="text",
            field=models.TextField(blank=True, verbose_name="text"),
        ),
        migrations.AddField(
            model_name="report",
            name="title",
            field=models.CharField(blank=True, max_length=1000, verbose_name="title"),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="invited by",
            ),
        ),
        migrations.RunPython(copy_subjects, migrations.RunPython.noop),
        migrations.RunPython(link_entries, migrations.RunPython.noop),
    ]
