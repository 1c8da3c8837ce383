"""Keeping what an editor holds until it is saved as a post."""

from typing import Any
from uuid import UUID

from blogrec.accounts.models import User
from blogrec.blog.models import Autosave, Post

KEPT_PER_AUTHOR = 50


def keep(author: User, key: UUID, post: Post | None, values: dict[str, Any]) -> Autosave:
    title = values.get("title") or values.get("body", "").strip()
    changes = {"post": post, "title": title[:100], "values": values}
    autosave, is_new = Autosave.objects.update_or_create(changes, author=author, key=key)
    if is_new:
        own = Autosave.objects.filter(author=author).order_by("-saved_at")
        own.filter(pk__in=list(own.values_list("pk", flat=True)[KEPT_PER_AUTHOR:])).delete()
    return autosave


def discard(author: User, key: UUID) -> None:
    Autosave.objects.filter(author=author, key=key).delete()
