from collections.abc import Sequence

from django.db import transaction

from blogrec.blog.models import Post
from blogrec.blog.receivers import renew_edition
from blogrec.core.bulk import insert_rows
from blogrec.core.slugs import FreeSlugs, slugify


def create_empty_posts(keys: Sequence[str]) -> None:
    """Placeholders for posts that only events name. Importing the posts later fills them."""
    slugs = FreeSlugs(Post.objects.values_list("slug", flat=True))
    rows = [(key, key, slugs.claim(slugify(key) or "post")) for key in keys]
    insert_rows(Post, ["key", "title", "slug"], rows, {"status": Post.Status.PUBLISHED})


def reload_lists_on_commit() -> None:
    """Catching up by `updated_at` misses heat, and whatever a long import stamped early."""
    transaction.on_commit(renew_edition, robust=True)
