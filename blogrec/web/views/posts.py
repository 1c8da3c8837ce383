"""The page of one post."""

import time
from copy import copy
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from blogrec.behavior.actions import record_first_read
from blogrec.behavior.models import Kind
from blogrec.behavior.queries import acts_on, has_acted_elsewhere
from blogrec.behavior.readers import Reader
from blogrec.blog import versions
from blogrec.blog.models import Post
from blogrec.core.memo import Memo
from blogrec.web.reuse import Html, fragment, shared_page
from blogrec.web.site import pulse_of
from recommend import tallies
from recommend.reasons import Suggestion
from recommend.serving import related_posts

SHARED_SUGGESTIONS_SECONDS = 60

_posts: Memo[Post] = Memo(16 * 2**20, lambda post: 2 * len(post.html) + 8000)
# What guests who have read nothing else are offered under a post.
_for_newcomers: Memo[list[Suggestion]] = Memo(200, lambda _: 1)


@require_safe
def post(request: HttpRequest, slug: str) -> HttpResponse:
    reader = Reader.of(request)
    moment = (slug, pulse_of(request), time.monotonic() // SHARED_SUGGESTIONS_SECONDS)
    offered = _for_newcomers.get(moment)
    offered_ids = [suggestion.post.pk for suggestion in offered or []]
    found, version, visible = _open(request, reader, slug, offered_ids)

    acts = acts_on(reader, [found.pk])
    found.liked, found.favorited = ((found.pk, kind) in acts for kind in (Kind.LIKE, Kind.FAVORITE))
    is_newcomer = not reader.viewer.is_authenticated and not has_acted_elsewhere(reader, found.pk)
    if request.method == "GET" and (found.pk, Kind.VIEW) not in acts:
        record_first_read(reader, found, request.headers.get("User-Agent", ""))

    if not is_newcomer:
        related = related_posts(reader, found)
    elif offered is not None and visible.issuperset(offered_ids):
        related = offered
    else:
        related = _for_newcomers.put(moment, related_posts(reader, found))

    context = {"post": found, "may_edit": found.may_be_edited_by(reader.viewer)}
    readers = ngettext("%(readers)s reader", "%(readers)s readers", found.reader_count)
    is_quiet = not reader.viewer.is_authenticated and not found.comment_count
    return shared_page(
        request,
        "web/post.html",
        None if context["may_edit"] else version and version.without_counts(),
        lambda: context,
        readers=readers % {"readers": found.reader_count},
        reactions=fragment(
            request,
            "web/partials/reactions.html",
            version and (version, found.liked, found.favorited),
            lambda: context,
        ),
        discussion=fragment(
            request,
            "community/partials/discussion.html",
            (version, request.get_full_path()) if is_quiet else None,
            lambda: context | {"back": request.get_full_path()},
        ),
        read_next=_read_next(request, related, moment if is_newcomer else None),
    )


def _read_next(request: HttpRequest, related: list[Suggestion], moment: Any) -> list[Html]:
    # The template counts the suggestions that it renders; those of a kept copy are left over.
    uncounted = [(one.place, one.slot) for one in related]

    def to_render() -> dict[str, Any]:
        uncounted.clear()
        return {"related": related}

    shown = moment and (moment, *(one.post.pk for one in related))
    html = fragment(request, "suggestions/partials/read_next.html", shown, to_render)
    tallies.count("impressions", uncounted)
    return html


def _open(
    request: HttpRequest, reader: Reader, slug: str, others: list[int]
) -> tuple[Post, versions.Version | None, set[int]]:
    """The post, its version if it is live, and which of the others the reader may see."""

    def load() -> Post:
        posts = Post.objects.visible_to(reader.viewer, own_drafts=True).defer("body")
        posts = posts.select_related("author", "category").prefetch_related("tags")
        return get_object_or_404(posts, slug=slug)

    if not (live := versions.opened(reader.viewer, slug, others)):
        return load(), None, set()
    version, reader_count, visible = live
    found = copy(
        _posts.get_or_make((pulse_of(request).site.edition, version.without_counts()), load)
    )
    found.reader_count = reader_count
    found.like_count, found.favorite_count, found.comment_count = version.counts
    return found, version, visible
