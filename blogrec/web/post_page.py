"""The page of one post."""

from copy import copy
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from blogrec.behavior.actions import record_first_read
from blogrec.behavior.models import Kind
from blogrec.behavior.queries import acts_on
from blogrec.behavior.readers import Reader
from blogrec.blog import versions
from blogrec.blog.models import Post
from blogrec.blog.translations import translations_for
from blogrec.comments import threads
from blogrec.core.memo import Memo
from blogrec.webkit.reuse import Html, fragment, shared_page
from blogrec.webkit.site import site_of
from recommend.web import read_next

_posts: Memo[Post] = Memo(16 * 2**20, lambda post: 2 * len(post.html) + 8000)


@require_safe
def post(request: HttpRequest, slug: str) -> HttpResponse:
    reader, picks = Reader.of(request), read_next.known_picks(request, slug)
    found, version, visible = _open(request, slug, picks.ids if picks else [])
    if found.slug != slug:
        return _moved(request, found)
    if not picks:
        picks = read_next.new_picks(request, found)
    if not visible:
        visible = {each.id for each in versions.versions_of(request.user, picks.ids)}

    has_history, acts = bool(reader.key), acts_on(reader, [found.pk, *picks.ids])
    found.liked, found.favorited = ((found.pk, kind) in acts for kind in (Kind.LIKE, Kind.FAVORITE))
    if request.method == "GET" and (found.pk, Kind.VIEW) not in acts:
        record_first_read(reader, found, request.headers.get("User-Agent", ""))
    unread = visible - {post_id for post_id, _ in acts}

    translations = translations_for(reader.viewer, found)
    offered = tuple(other for other in translations if other.language != found.language)
    context: dict[str, Any] = {"post": found, "may_edit": found.may_be_edited_by(reader.viewer)}
    context["translations"] = offered
    reactions = version and (version, found.liked, found.favorited)
    readers = ngettext("%(readers)s reader", "%(readers)s readers", found.reader_count)
    return shared_page(
        request,
        "web/post.html",
        None if context["may_edit"] else version and (version.without_counts(), offered),
        lambda: context,
        readers=readers % {"readers": found.reader_count},
        reactions=fragment(request, "behavior/partials/reactions.html", reactions, lambda: context),
        discussion=_discussion(request, found, version),
        read_next=read_next.in_page(request, found, picks, unread, has_history=has_history),
    )


def _moved(request: HttpRequest, post: Post) -> HttpResponse:
    query = request.META.get("QUERY_STRING")
    response = redirect(post.get_absolute_url() + (f"?{query}" if query else ""), permanent=True)
    # A browser that remembered it would go in circles once the post took its old address back.
    response["Cache-Control"] = "private, no-cache"
    return response


def _discussion(request: HttpRequest, post: Post, version: versions.Version | None) -> list[Html]:
    """Comments are read afresh each time; only the form under a post with none is kept."""
    user, may_edit = request.user, post.may_be_edited_by(request.user)
    is_plain = version and not (user.is_staff or threads.has_any(post, user))
    shown = (post.pk, user.is_authenticated, may_edit) if is_plain else None
    context = {"post": post, "may_edit": may_edit}
    return fragment(request, "comments/partials/discussion.html", shown, lambda: context)


def _open(
    request: HttpRequest, slug: str, others: list[int]
) -> tuple[Post, versions.Version | None, set[int]]:
    """The post and, if it is live, its version and which of the others the reader may see."""

    def load() -> Post:
        posts = Post.objects.visible_to(request.user, own_drafts=True).defer("body")
        posts = posts.select_related("author", "category").prefetch_related("tags")
        return get_object_or_404(posts.at(slug))

    if not (live := versions.opened(request.user, slug, others)):
        return load(), None, set()
    version, reader_count, visible = live
    found = copy(_posts.get_or_make((site_of(request).edition, version.without_counts()), load))
    found.reader_count = reader_count
    found.like_count, found.favorite_count, found.comment_count = version.counts
    return found, version, visible.intersection(others)
