from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils import timezone

from blogrec.blog.models import OldSlug, Post, taken_slugs
from blogrec.blog.receivers import note_site_change
from blogrec.blog.translations import link_translations
from blogrec.core.bulk import insert_rows
from blogrec.core.slugs import FreeSlugs, slugify


def create_empty_posts(keys: Sequence[str]) -> None:
    """Placeholders for posts that only events name. Importing the posts later fills them."""
    slugs = FreeSlugs(taken_slugs())
    rows = [(key, key, slugs.claim(slugify(key) or "post")) for key in keys]
    insert_rows(Post, ["key", "title", "slug"], rows, {"status": Post.Status.PUBLISHED})


def keep_old_slugs(slugs: Sequence[tuple[int, str]]) -> None:
    """Each a post's id and an address that it had. One that another post has here is left out."""
    for post_id, slug in slugs:
        if not Post.objects.filter(slug=slug).exclude(pk=post_id).exists():
            OldSlug.objects.get_or_create(slug=slug, defaults={"post_id": post_id})


def link_unlinked(keys: Sequence[str]) -> None:
    """Link the posts with these keys, unless one has a translation here or two share a language."""
    posts = Post.objects.filter(key__in=keys).only("language", "translation_group")
    if len(posts) > 2:
        # A third language is taken for one of the two.
        posts = posts.exclude(chosen_language="")
    if not any(post.translation_group for post in posts):
        with suppress(ValidationError):
            link_translations(posts)


def set_change_dates(dates: Mapping[int, datetime]) -> None:
    """Only for new posts: what follows `updated_at` would miss a change that is dated back."""
    now, adapted = timezone.now(), connection.ops.adapt_datetimefield_value
    rows = [(adapted(date), pk) for pk, date in dates.items() if date < now]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Post._meta.db_table} SET updated_at = %s WHERE id = %s", rows)


def reload_lists_on_commit() -> None:
    """Catching up by `updated_at` misses heat, and whatever a long import stamped early."""
    transaction.on_commit(note_site_change, robust=True)
