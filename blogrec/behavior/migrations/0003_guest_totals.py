import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("behavior", "0002_guest_sources"),
        ("blog", "0013_note_image_uses"),
    ]

    operations = [
        migrations.CreateModel(
            name="GuestTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "View"), (2, "Like"), (3, "Favorite")], verbose_name="kind"
                    ),
                ),
                ("week", models.IntegerField(editable=False)),
                ("quarters", models.JSONField(default=dict, editable=False)),
            ],
            options={
                "verbose_name": "past guests' total",
                "verbose_name_plural": "past guests' totals",
            },
        ),
        migrations.AddIndex(
            model_name="guestevent",
            index=models.Index(fields=["time"], name="guest_event_time"),
        ),
        migrations.AddField(
            model_name="guesttotal",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="blog.post",
                verbose_name="post",
            ),
        ),
        migrations.AddConstraint(
            model_name="guesttotal",
            constraint=models.UniqueConstraint(
                fields=("post", "week", "kind"), name="one_guest_total"
            ),
        ),
    ]
