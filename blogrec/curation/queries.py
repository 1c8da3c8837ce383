from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from blogrec.accounts.models import User, Viewer
from blogrec.blog.lists import Lists, Sliced
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.bulk import fetch_rows
from blogrec.core.memo import Memo
from blogrec.curation.models import Part, Pin, Series, curates_posts

# Kept for an edition of the site, which every change to a series renews.
_series_by_post: Memo[dict[int, int]] = Memo(2, lambda known: 1)


def series_id_of(post: Post, edition: int) -> int | None:
    """Costs the many posts that are in no series no query."""

    def load() -> dict[int, int]:
        return dict(fetch_rows(Part.objects.values_list("post", "series")))

    return _series_by_post.get_or_make(edition, load).get(post.pk)


def parts_of(series_id: int, viewer: Viewer, *, own_drafts: bool = False) -> PostQuerySet:
    posts = Post.objects.visible_to(viewer, own_drafts=own_drafts)
    return posts.filter(part__series=series_id).order_by("part__position")


def series_visible_to(viewer: Viewer) -> QuerySet[Series]:
    """A series is as private as its posts."""
    parts = Post.objects.visible_to(viewer).filter(part__series=OuterRef("pk"))
    return Series.objects.filter(Exists(parts))


def series_known_to(viewer: Viewer) -> QuerySet[Series]:
    """Those that the viewer can read, and their own."""
    visible = series_visible_to(viewer)
    return visible | Series.objects.filter(owner=viewer) if viewer.is_authenticated else visible


def series_edited_by(user: User) -> QuerySet[Series]:
    return series_known_to(user) if curates_posts(user) else Series.objects.filter(owner=user)


def addable_by(user: User) -> PostQuerySet:
    posts = Post.objects.visible_to(user, own_drafts=True).filter(is_page=False, part=None)
    others = Q(status__in=Post.OPEN_TO_EDITORS) if curates_posts(user) else Q()
    return posts.filter(Q(author=user) | others)


def pinned_ids(lists: Lists) -> tuple[int, ...]:
    """The latest pin first. A pin holds for a post's translation too."""

    def load() -> tuple[int, ...]:
        ids: list[int] = []
        for post, group in Pin.objects.values_list("post", "post__translation_group"):
            versions = Post.objects.filter(Q(pk=post) | Q(translation_group=group or 0))
            ids += versions.values_list("pk", flat=True)
        return tuple(dict.fromkeys(ids))

    return lists.kept("pins", load)


def pinned_first(lists: Lists, language: str) -> Sequence[int]:
    """The home page's posts: those that are pinned, and then the rest, newest first."""
    if not (pins := pinned_ids(lists)):
        return lists.newest(language=language)
    top = sorted(lists.newest(language=language, among=pins)[: len(pins)], key=pins.index)
    rest = lists.newest(language=language, without=pins)

    def cut(start: int, stop: int) -> list[int]:
        return [*top[start:stop], *rest[max(start - len(top), 0) : max(stop - len(top), 0)]]

    return Sliced(lambda: len(top) + len(rest), cut)
