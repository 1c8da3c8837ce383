from django.apps.registry import Apps
from django.db import migrations

SIGNS_OF_USE = ["accounts.User", "blog.Post", "core.Run", "analytics.Hit", "analytics.LogImport"]


def keep_choices(apps: Apps, _schema_editor: object) -> None:
    """A site in use goes on storing addresses and raw hits until its owner says otherwise."""
    if any(apps.get_model(name).objects.exists() for name in SIGNS_OF_USE):
        progress = apps.get_model("analytics", "Progress").objects
        progress.update_or_create(pk=1, defaults={"keeps_by_default": True})


class Migration(migrations.Migration):
    dependencies = [("analytics", "0003_rollups"), ("core", "0001_initial")]

    operations = [migrations.RunPython(keep_choices, migrations.RunPython.noop)]
