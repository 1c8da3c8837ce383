from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("blog", "0017_old_labels"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                fields=[
                    "id",
                    "status",
                    "published_at",
                    "is_page",
                    "author",
                    "category",
                    "language",
                    "translation_group",
                ],
                name="post_facts",
            ),
        ),
    ]
