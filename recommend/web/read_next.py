"""The suggestions under a post.

Ranking for one reader takes many times as long as the rest of the page. So the page holds picks
that all readers share, and a reader with a history fetches their own on scrolling down to them.
"""

import time
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from blogrec.behavior.queries import acts_on
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.core.compiled import compiled
from blogrec.core.memo import Memo
from blogrec.webkit.shared_html import shared_html
from blogrec.webkit.site import state_of
from recommend import tallies
from recommend.eligible import visible_titles
from recommend.models import Dismissal
from recommend.ranker import Ranker
from recommend.reasons import Suggestion
from recommend.serving import GROUP_LENGTH, Place, headlines, note_shown, related_posts

SHARED_SECONDS = 60
# With spares for what a reader has already seen.
_SIMILAR, _GENERAL = 10, 20


@dataclass(frozen=True)
class SharedPicks:
    similar: list[Suggestion]
    general: list[Suggestion]

    @property
    def ids(self) -> list[int]:
        return [one.post.pk for one in (*self.similar, *self.general)]


_of_posts: Memo[SharedPicks] = Memo(4000, lambda picks: len(picks.similar) + 1)
_of_languages: Memo[list[Suggestion]] = Memo(8, lambda _: 1)


class Headline(NamedTuple):
    place: str
    slot: int
    slug: str
    title: str
    language: str
    reason: str


def under(request: HttpRequest, post: Post) -> SafeString:
    """Call it before recording the read, which would give every reader a history."""
    reader, picks = Reader.of(request), _shared_picks(request, post)
    related, is_provisional = (
        _chosen(reader, post, picks),
        bool(reader.key) and reader.is_personalized,
    )
    if _ran_out_of_spares(picks, related):
        related, is_provisional = related_posts(reader, post), False
    if not is_provisional:
        _count(related)
    values = {
        "slug": is_provisional and post.slug,
        "related": _headlines(related),
        "is_personalized": reader.is_personalized,
    }
    return shared_html(request, "recommend/partials/read_next.html", values)


@require_safe
def personal(request: HttpRequest, slug: str) -> HttpResponse:
    posts = Post.objects.visible_to(request.user, own_drafts=True).only(
        "slug", "language", "translation_group"
    )
    reader = Reader.of(request)
    related = related_posts(reader, get_object_or_404(posts.at(slug)))
    _count(related)
    note_shown(reader, related)
    context = {"related": _headlines(related), "is_personalized": reader.is_personalized}
    return render(request, "recommend/partials/read_next_lists.html", context)


def _shared_picks(request: HttpRequest, post: Post) -> SharedPicks:
    moment = state_of(request).stamp, time.monotonic() // SHARED_SECONDS
    if known := _of_posts.get((moment, post.pk)):
        return known
    ranker = Ranker(Reader(AnonymousUser()))

    def general() -> list[Suggestion]:
        return headlines(ranker, ranker.for_reader(_GENERAL, reading=post.language), Place.PERSONAL)

    similar = headlines(ranker, ranker.like_post(post, _SIMILAR), Place.SIMILAR)
    picks = SharedPicks(similar, _of_languages.get_or_make((moment, post.language), general))
    return _of_posts.put((moment, post.pk), picks)


def _headlines(related: list[Suggestion]) -> tuple[Headline, ...]:
    return tuple(
        Headline(one.place, one.slot, one.post.slug, one.post.title, one.post.language, one.reason)
        for one in related
    )


def _count(related: list[Suggestion]) -> None:
    tallies.count("impressions", [(one.place, one.slot) for one in related])


def _ran_out_of_spares(picks: SharedPicks, chosen: list[Suggestion]) -> bool:
    similar = sum(one.place == Place.SIMILAR for one in chosen)
    return (similar < GROUP_LENGTH and len(picks.similar) == _SIMILAR) or (
        len(chosen) - similar < GROUP_LENGTH and len(picks.general) == _GENERAL
    )


def _chosen(reader: Reader, post: Post, picks: SharedPicks) -> list[Suggestion]:
    """Those that the reader may see, and has not touched, written or hidden."""
    touched = {post_id for post_id, _ in acts_on(reader, picks.ids)}
    left, authors = visible_titles(reader.viewer, picks.ids).keys() - touched - {post.pk}, set()
    if user := reader.viewer.pk:
        dismissed = _dismissed(user)
        left -= {post_id for post_id, _ in dismissed}
        authors = {user, *(author for _, author in dismissed if author)}
    chosen = []
    for group in (picks.similar, picks.general):
        fitting = [
            one for one in group if one.post.pk in left and one.post.author_id not in authors
        ]
        for slot, one in enumerate(fitting[:GROUP_LENGTH], 1):
            chosen.append(one if one.slot == slot else replace(one, slot=slot))
            left.remove(one.post.pk)
    return chosen


@compiled
def _dismissed(user: int) -> QuerySet[Dismissal, Any]:
    return Dismissal.objects.filter(user=user).values_list("post", "author")
