"""The suggestions under a post.

Ranking for one reader takes many times as long as the rest of the page. So the page holds picks
that all readers share, and a reader with a history fetches their own on scrolling down to them.
"""

import time
from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.core.compiled import compiled
from blogrec.core.memo import Memo
from blogrec.webkit.reuse import Html, fragment
from blogrec.webkit.site import pulse_of
from recommend import tallies
from recommend.models import Dismissal
from recommend.ranker import Ranker
from recommend.reasons import Suggestion
from recommend.serving import GROUP_LENGTH, Place, headlines, related_posts

SHARED_SECONDS = 60
_TEMPLATE = "recommend/partials/read_next.html"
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


def known_picks(request: HttpRequest, slug: str) -> SharedPicks | None:
    """Before the post is loaded, so that one query can check the post and the picks."""
    return _of_posts.get((_moment(request), slug))


def new_picks(request: HttpRequest, post: Post) -> SharedPicks:
    moment, ranker = _moment(request), Ranker(Reader(AnonymousUser()))

    def general() -> list[Suggestion]:
        return headlines(ranker, ranker.for_reader(_GENERAL, reading=post.language), Place.PERSONAL)

    similar = headlines(ranker, ranker.like_post(post, _SIMILAR), Place.SIMILAR)
    picks = SharedPicks(similar, _of_languages.get_or_make((moment, post.language), general))
    return _of_posts.put((moment, post.slug), picks)


def in_page(
    request: HttpRequest, post: Post, picks: SharedPicks, unread: set[int], *, has_history: bool
) -> list[Html]:
    """`unread` are those of the picks that the reader may see and has not touched."""
    related = _chosen(request, post, picks, unread)
    if _ran_out_of_spares(picks, related):
        related, has_history = related_posts(Reader.of(request), post), False
    if not has_history:
        _count(related)
    shown = [
        (one.post.pk, one.post.title, one.place, one.reason_code, one.because_of) for one in related
    ]
    context = {"post": post, "related": related, "is_provisional": has_history}
    return fragment(request, _TEMPLATE, (post.slug, has_history, *shown), lambda: context)


@require_safe
def personal(request: HttpRequest, slug: str) -> HttpResponse:
    posts = Post.objects.visible_to(request.user, own_drafts=True).only(
        "slug", "language", "translation_group"
    )
    related = related_posts(Reader.of(request), get_object_or_404(posts.at(slug)))
    _count(related)
    return render(request, "recommend/partials/read_next_lists.html", {"related": related})


def _moment(request: HttpRequest) -> Any:
    return pulse_of(request), time.monotonic() // SHARED_SECONDS


def _count(related: list[Suggestion]) -> None:
    tallies.count("impressions", [(one.place, one.slot) for one in related])


def _ran_out_of_spares(picks: SharedPicks, chosen: list[Suggestion]) -> bool:
    similar = sum(one.place == Place.SIMILAR for one in chosen)
    return (similar < GROUP_LENGTH and len(picks.similar) == _SIMILAR) or (
        len(chosen) - similar < GROUP_LENGTH and len(picks.general) == _GENERAL
    )


def _chosen(
    request: HttpRequest, post: Post, picks: SharedPicks, unread: set[int]
) -> list[Suggestion]:
    left, authors = unread - {post.pk}, set()
    if user := request.user.pk:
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
