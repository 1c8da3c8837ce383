"""Posts that say the same in different languages. They share a `translation_group`."""

import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts.models import Viewer
from blogrec.blog.models import Post
from blogrec.blog.receivers import note_saved_post
from blogrec.core.languages import Language


class Translation(NamedTuple):
    id: int
    language: str
    slug: str
    title: str

    @property
    def language_name(self) -> str:
        return Language(self.language).label

    def get_absolute_url(self) -> str:
        return reverse("post", args=[self.slug])


def link_translations(posts: Collection[Post]) -> None:
    """Make these posts, and no others, translations of each other. One alone is unlinked.

    The caller sees to it that the user may edit them all.
    """
    if len({post.language for post in posts}) < len(posts):
        problem = _("A translation must be in the other language. Check each post's language.")
        raise ValidationError({"translation_of": problem})
    ids = {post.pk for post in posts}
    with transaction.atomic():
        locked = Post.objects.select_for_update().filter(pk__in=ids).order_by("pk")
        groups = set(locked.values_list("translation_group", flat=True))
        if len(groups) == 1 and (None in groups) == (len(ids) == 1):
            return
        # With two languages, whichever post is left behind has no translation any more.
        _dissolve(groups)
        if len(ids) > 1:
            _regroup(Post.objects.filter(pk__in=ids), secrets.randbits(52) + 1)
    for post in posts:
        post.refresh_from_db(fields=["translation_group", "updated_at"])


def unlink_deleted(instance: Post, **_: Any) -> None:
    if instance.translation_group:
        _dissolve({instance.translation_group})


def _dissolve(groups: set[int | None]) -> None:
    _regroup(Post.objects.filter(translation_group__in=groups - {None}), None)


def _regroup(posts: QuerySet[Post], group: int | None) -> None:
    # Lists and kept pages follow `updated_at`.
    if posts.update(translation_group=group, updated_at=timezone.now()):
        note_saved_post()


def translations_for(viewer: Viewer, post: Post, *, own_drafts: bool = False) -> list[Translation]:
    """The post's other versions that the viewer may see."""
    if not post.translation_group:
        return []
    posts = Post.objects.visible_to(viewer, own_drafts=own_drafts).exclude(pk=post.pk)
    rows = posts.filter(translation_group=post.translation_group).values_list(*Translation._fields)
    return [Translation(*row) for row in rows]
