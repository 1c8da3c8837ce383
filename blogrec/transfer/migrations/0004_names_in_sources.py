import re
from typing import Any

from django.db import migrations


def name_by_key(apps: Any, schema_editor: Any) -> None:
    """A second blog's file of one name was given a key with a suffix."""
    origins = apps.get_model("transfer", "ImportedPost")
    keys = list(origins.objects.values_list("pk", "post__key"))
    named = [origins(pk=pk, name=re.sub(r"~[0-9a-f]{8}$", "", key)) for pk, key in keys]
    origins.objects.bulk_update(named, ["name"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("transfer", "0003_sources")]
    operations = [migrations.RunPython(name_by_key, migrations.RunPython.noop)]
