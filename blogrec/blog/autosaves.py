"""Keeping what an editor holds until it is saved as a post."""

from typing import Any
from uuid import UUID

from django.db import transaction

from blogrec.accounts.models import User
from blogrec.blog.models import Autosave, Post

KEPT_PER_AUTHOR = 50
_LINEAGE_LENGTH = 20


def keep(
    author: User, key: UUID, post: Post | None, values: dict[str, Any], sequence: int = 0
) -> Autosave:
    """A request that a later one overtook, going by `sequence`, changes nothing."""
    title = values.get("title") or values.get("body", "").strip()
    changes = {"post": post, "title": title[:100], "values": values, "sequence": sequence}
    with transaction.atomic():
        locked = Autosave.objects.select_for_update().defer("values")
        autosave, is_new = locked.get_or_create(changes, author=author, key=key)
        if not is_new and not 0 < sequence < autosave.sequence:
            for name, value in changes.items():
                setattr(autosave, name, value)
            autosave.save()
    if is_new:
        own = Autosave.objects.filter(author=author).order_by("-saved_at")
        own.filter(pk__in=list(own.values_list("pk", flat=True)[KEPT_PER_AUTHOR:])).delete()
    return autosave


def discard(author: User, key: UUID) -> None:
    Autosave.objects.filter(author=author, key=key).delete()


def lineage(autosave: Autosave) -> str:
    """For an editor that restores this text: its mark, after those of the texts it came from."""
    marks = [*autosave.values.get("restored", "").split(), _mark(autosave)]
    return " ".join(marks[-_LINEAGE_LENGTH:])


def discard_saved(author: User, key: UUID | None, lineage: str) -> None:
    """Drop an editor's text, and those it came from unless another editor has gone on with them."""
    own, marks = Autosave.objects.filter(author=author), lineage.split()
    for autosave in own.only("key", "saved_at"):
        if autosave.key == key or _mark(autosave) in marks:
            own.filter(pk=autosave.pk, saved_at=autosave.saved_at).delete()


def _mark(autosave: Autosave) -> str:
    return f"{autosave.key}@{autosave.saved_at.isoformat()}"
