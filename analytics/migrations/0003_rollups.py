import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analytics", "0002_redact_hits"),
    ]

    operations = [
        migrations.AddField(
            model_name="progress",
            name="keeps_by_default",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="shard",
            name="is_tracked",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="shard",
            name="overlaps",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.CreateModel(
            name="Rollup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField(db_index=True, verbose_name="date")),
                ("sums", models.JSONField(editable=False)),
                ("counts", models.BinaryField()),
                ("visits", models.BinaryField()),
                (
                    "log",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="analytics.logimport",
                        verbose_name="imported log",
                    ),
                ),
            ],
            options={
                "verbose_name": "rolled-up hits",
                "verbose_name_plural": "rolled-up hits",
            },
        ),
    ]
