import re
from typing import Any

from django.db import migrations


def reserve(apps: Any, schema_editor: Any) -> None:
    """Keep new posts from the /posts/NAME/ addresses that earlier imports redirect."""
    posts, old_slugs = (apps.get_model("blog", name).objects for name in ("Post", "OldSlug"))
    redirects = apps.get_model("transfer", "Redirect").objects.filter(path__startswith="/posts/")
    taken = {*posts.values_list("slug", flat=True), *old_slugs.values_list("slug", flat=True)}
    for path, post, own in redirects.order_by("pk").values_list("path", "post", "post__slug"):
        name = path.removeprefix("/posts/")
        if name not in taken and re.fullmatch(r"\w[\w.-]{0,109}", name):
            taken.add(name)
            # Its own comes first, since the first is its id in feeds.
            for slug in (own, name):
                old_slugs.get_or_create(slug=slug, defaults={"post_id": post})


class Migration(migrations.Migration):
    dependencies = [("transfer", "0005_places"), ("blog", "0008_addresses_and_translations")]
    operations = [migrations.RunPython(reserve, migrations.RunPython.noop)]
