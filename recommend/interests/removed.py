"""The interests that a user removed."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.friends.rules import people_visible_to
from recommend.models import RemovedInterest


def removable_by(user: User, kind: str) -> QuerySet[Any]:
    """All that they may see. A tag that only hidden posts carry is as private as they are."""
    posts = Post.objects.visible_to(user)
    choices: dict[str, QuerySet[Any]] = {
        "category": Category.objects.all(),
        "tag": Tag.objects.filter(Exists(posts.filter(tags=OuterRef("pk")))),
        "author": people_visible_to(user),
        "post": posts,
    }
    return choices[kind]


def removed_by(user: User) -> QuerySet[RemovedInterest]:
    """Latest first, without what the user may no longer see."""
    shown = Q()
    for kind in RemovedInterest.KINDS:
        shown |= Q(Exists(removable_by(user, kind).filter(pk=OuterRef(kind))))
    rows = RemovedInterest.objects.filter(shown, user=user).select_related(*RemovedInterest.KINDS)
    return rows.defer("post__body", "post__html").order_by("-pk")


def removed_among(user: int, posts: list[int]) -> set[int]:
    """Those of the posts that were removed, alone or with their topic or author."""

    def removed(kind: str) -> QuerySet[RemovedInterest, Any]:
        return RemovedInterest.objects.filter(user=user, **{f"{kind}__isnull": False}).values(kind)

    tagged = Post.tags.through.objects.filter(post=OuterRef("pk"), tag__in=removed("tag"))
    found = Post.objects.filter(
        Q(pk__in=removed("post"))
        | Q(author__in=removed("author"))
        | Q(category__in=removed("category"))
        | Exists(tagged),
        pk__in=posts,
    )
    return set(found.values_list("pk", flat=True))


def follow_merge(old: Label, new: Label, **_: Any) -> None:
    """A removal lasts when its topic is merged into another."""
    kind = "tag" if isinstance(old, Tag) else "category"
    if old != new:
        users = RemovedInterest.objects.filter(**{kind: old}).values_list("user", flat=True)
        rows = [RemovedInterest(user_id=user, **{kind: new}) for user in users]
        RemovedInterest.objects.bulk_create(rows, ignore_conflicts=True)
