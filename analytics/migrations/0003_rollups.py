from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analytics", "0002_redact_hits"),
    ]

    operations = [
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
            ],
            options={
                "verbose_name": "rolled-up hits",
                "verbose_name_plural": "rolled-up hits",
            },
        ),
        migrations.AddField(
            model_name="progress",
            name="keeps_by_default",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="shard",
            name="overlaps",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
