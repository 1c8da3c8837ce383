import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.accounts.trust import needs_review
from blogrec.blog.archive import FIRST_YEAR, LAST_YEAR
from blogrec.blog.models import LABEL_LENGTH, MAX_TAGS, Category, Label, Post, Revision, Tag
from blogrec.blog.translations import link_translations
from blogrec.blog.uploads import share_images
from blogrec.core import images, slugs

L = TypeVar("L", Category, Tag)

EDITABLE_FIELDS = [
    "title",
    "body",
    "summary",
    "cover",
    "category",
    "status",
    "audience",
    "published_at",
    "is_page",
    "chosen_language",
]
_RACES = 10


class EditConflict(ValidationError):
    """The post was saved again after the version that an edit started from."""

    def __init__(self) -> None:
        super().__init__(_("This post was changed elsewhere after you opened it."), "conflict")


def create_post(
    author: User, origin: UUID | None = None, /, *, tags: Sequence[str] = (), **fields: Any
) -> Post:
    """Write a post from what `update_post` takes, or raise a ValidationError."""
    attempts_left = _RACES
    while True:
        try:
            return update_post(Post(author=author, origin=origin), tags=tags, **fields)
        except IntegrityError:
            if origin and author.posts.filter(origin=origin).exists():
                raise EditConflict from None
            # Another post took the same slug between choosing it and storing it.
            if not (attempts_left := attempts_left - 1):
                raise


def update_post(
    post: Post,
    *,
    tags: Sequence[str] | None = None,
    revision: int | None = None,
    reviewed: bool = False,
    by: User | None = None,
    **changes: Any,
) -> Post:
    """Change any of EDITABLE_FIELDS, the tags, the `slug`, and `translation_of`.

    An empty slug keeps the address. `translation_of` is another post of the author's, or None.
    `revision` is the version that the edit started from. `reviewed` marks a decision by staff,
    which is never held for review. So does `by`, if that is an editor and not the author.
    """
    editor = by if by and not post.is_by(by) else None
    names = None if tags is None else clean_tags(tags)
    for _attempt in range(_RACES):
        if post.pk and revision is not None and revision < post.revision:
            break
        if editor and not post.may_be_edited_by(editor):
            break
        old_status, old_images = post.status, _images_in(post) if editor else set()
        _apply(post, _within_audience(post, changes) if editor else changes)
        # Pressing Publish twice doesn't take a post back for review.
        is_news = post.status != old_status or names is not None or changes.keys() != {"status"}
        if not (reviewed or editor) and is_news:
            _hold_for_review(post, old_status)
        _date(post, old_status, changes)
        new_tags = None if names is None else [label_named(Tag, name) for name in names]
        with transaction.atomic():
            current = _lock_revision(post) if post.pk else post.revision
            if current is None or (post.pk and revision not in (None, current)):
                break
            if current == post.revision:
                _store(post, new_tags, changes)
                if editor and post.author:
                    share_images(editor, post.author, _images_in(post) - old_images)
                return post
        # Someone saved first, so the changes are made again, to their version.
        post.refresh_from_db()
    raise EditConflict


def _store(post: Post, tags: list[Tag] | None, changes: dict[str, Any]) -> None:
    if wanted := changes.get("slug"):
        post.slug = _free_slug(post, wanted)
    post.save()
    if tags is not None:
        post.tags.set(tags)
    if "translation_of" in changes:
        link_translations([post, other] if (other := changes["translation_of"]) else [post])


def _free_slug(post: Post, wanted: str) -> str:
    if wanted == post.slug:
        return wanted
    if len(wanted) > slugs.CHOSEN_LENGTH:
        problem = _("An address can have up to %d characters.") % slugs.CHOSEN_LENGTH
    elif not (slug := slugs.usable_slug(wanted)):
        problem = _("An address needs a letter or a digit.")
    elif Post.objects.at(slug).exclude(pk=post.pk).exists():
        problem = _("Another post has this address, or had it and is still reached by it.")
    else:
        return slug
    raise ValidationError({"slug": problem})


def _apply(post: Post, changes: dict[str, Any]) -> None:
    """Check the changes and work out all that follows from them, while no lock is held."""
    old_cover = post.cover
    for name in EDITABLE_FIELDS:
        if name in changes:
            setattr(post, name, changes[name])
    # A cover whose file has gone must not stop other changes.
    post.clean_fields(exclude=["key", "slug", "toc", *(["cover"] * (post.cover == old_cover))])
    if (time := changes.get("published_at")) and not FIRST_YEAR <= time.year <= LAST_YEAR:
        raise ValidationError({"published_at": _("Check the year.")})
    post.derive_fields()


def _within_audience(post: Post, changes: dict[str, Any]) -> dict[str, Any]:
    """An editor publishes to those whom the author chose."""
    if changes.get("status") == Post.Status.PUBLISHED:
        changes = changes | {"status": post.audience}
    asked = {changes.get("status"), changes.get("audience")} & set(Post.Audience.values)
    if asked - {post.audience}:
        raise ValidationError(_("Only its author chooses who can read a post."))
    return changes


def _images_in(post: Post) -> set[str]:
    return set(images.urls_in(f"{post.cover} {post.body}"))


def _hold_for_review(post: Post, old_status: str) -> None:
    if post.is_published and post.author and not post.author.may_publish:
        post.status = Post.Status.SUBMITTED
    elif post.status == Post.Status.PUBLISHED or post.status == old_status == Post.Status.HELD:
        post.status = Post.Status.HELD if needs_review(post) else Post.Status.PUBLISHED


def _date(post: Post, old_status: str, changes: dict[str, Any]) -> None:
    was_published = old_status in (Post.Status.PUBLISHED, Post.Status.FRIENDS)
    is_being_dated = not was_published or "published_at" in changes
    if post.is_published and post.published_at is None and is_being_dated:
        post.published_at = timezone.now()


def _lock_revision(post: Post) -> int | None:
    stored = Post.objects.select_for_update().filter(pk=post.pk)
    return stored.values_list("revision", flat=True).first()


def restore_revision(post: Post, earlier: Revision, revision: int | None, by: User) -> Post:
    """An edit like any other, so it can be undone in turn."""
    return update_post(post, title=earlier.title, body=earlier.body, revision=revision, by=by)


def submit_unreleased(author: User) -> None:
    """For someone who may no longer publish: what would appear later goes to the editors."""
    released = [Post.Status.PUBLISHED, Post.Status.FRIENDS]
    scheduled = Q(status__in=released, published_at__gt=timezone.now())
    for post in author.posts.filter(scheduled | Q(status=Post.Status.HELD)).select_for_update():
        post.status = Post.Status.SUBMITTED
        post.save()


def delete_post(post: Post) -> None:
    with transaction.atomic():
        # Readers lock the post before adding an event, so none can slip in mid-cascade.
        locked = Post.objects.select_for_update().filter(pk=post.pk)
        post.translation_group = locked.values_list("translation_group", flat=True).first()
        post.delete()


def split_tags(text: str) -> list[str]:
    """Tag names as people type them, with English or Chinese separators."""
    return re.split(r"[,，;；、\n]", text)


def clean_tags(names: Iterable[str]) -> list[str]:
    """Trim the names, and drop the empty and the repeated."""
    distinct: dict[str, str] = {}
    for name in names:
        if name := " ".join(name.split()):
            distinct.setdefault(Label.fold(name), name)
    if len(distinct) > MAX_TAGS:
        raise ValidationError({"tags": _("A post can have up to %d tags.") % MAX_TAGS})
    if any(len(name) > LABEL_LENGTH for name in distinct.values()):
        raise ValidationError({"tags": _("A tag can have up to %d characters.") % LABEL_LENGTH})
    return list(distinct.values())


def label_named(model: type[L], name: str) -> L:
    labels = model.objects
    known = labels.named(name).first()
    return known or labels.get_or_create(folded_name=Label.fold(name), defaults={"name": name})[0]
