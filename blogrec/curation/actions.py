from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.blog.models import Post, Site
from blogrec.blog.receivers import note_site_change
from blogrec.curation.models import MAX_PARTS, MAX_PINS, Part, Pin, Series
from blogrec.curation.queries import addable_by, parts_of


@transaction.atomic
def save_series(
    series: Series, user: User, *, posts: Sequence[int] | None = None, **texts: str
) -> Series:
    """Change the title, the description, and the ids of the posts in their order."""
    vars(series).update(texts)
    series.clean_fields()
    Site.locked()
    series.save()
    if posts is not None:
        _arrange(series, user, posts)
    return series


@transaction.atomic
def place(series: Series, user: User, post_id: int, position: int | None) -> None:
    """Put a post at a position from 0, of those that the user sees. None takes it out."""
    Site.locked()
    ids = [each for each in _seen(series, user) if each != post_id]
    if position is not None:
        ids.insert(position, post_id)
    _arrange(series, user, ids)


def _seen(series: Series, user: User) -> list[int]:
    return list(parts_of(series.pk, user, own_drafts=True).values_list("pk", flat=True))


def _arrange(series: Series, user: User, wanted: Sequence[int]) -> None:
    ids, seen = list(dict.fromkeys(wanted)), set(_seen(series, user))
    new = set(ids) - seen
    # Parts that are hidden from the user, such as another's drafts, keep their places.
    for position, post in enumerate(
        series.parts.order_by("position").values_list("post", flat=True)
    ):
        if post not in seen:
            ids.insert(position, post)
    if len(ids) > MAX_PARTS:
        raise ValidationError({"posts": _("A series can have up to %d posts.") % MAX_PARTS})
    if addable_by(user).filter(pk__in=new).count() < len(new):
        raise ValidationError({"posts": _("Choose your own posts that are in no other series.")})
    series.parts.all().delete()
    Part.objects.bulk_create(
        Part(series=series, post_id=post, position=position) for position, post in enumerate(ids)
    )
    note_site_change()


@transaction.atomic
def set_pinned(post: Post, is_pinned: bool) -> None:
    Site.locked()
    versions = Post.objects.filter(translation_group=post.translation_group or 0).values("pk")
    own = Pin.objects.filter(post=post) | Pin.objects.filter(post__in=versions)
    if not is_pinned:
        own.delete()
    elif not own.exists():
        if post.is_page or post.status != Post.Status.PUBLISHED:
            raise ValidationError(_("Only a post that is published for everyone can be pinned."))
        if Pin.objects.filter(post__status=Post.Status.PUBLISHED).count() >= MAX_PINS:
            raise ValidationError(_("Up to %d posts can be pinned. Unpin one first.") % MAX_PINS)
        Pin.objects.create(post=post)
        note_site_change()
