"""The page of one post."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from blogrec.behavior.actions import record_first_read
from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.behavior.web.buttons import reaction_buttons
from blogrec.blog.models import Post
from blogrec.blog.post_states import live_post, whole_post
from blogrec.blog.translations import translations_for
from blogrec.comments.web.discussion import discussion
from blogrec.core.compiled import compiled
from blogrec.curation.web.on_post import curation_parts
from blogrec.webkit.moves import moved
from blogrec.webkit.shared_html import shared_page
from blogrec.webkit.site import site_of
from recommend.web import read_next


@require_safe
def post(request: HttpRequest, slug: str) -> HttpResponse:
    reader, edition = Reader.of(request), site_of(request).edition
    post, state = live_post(reader.viewer, slug, edition) or (_draft_or_moved(request, slug), None)
    if post.slug != slug:
        return moved(request, post.get_absolute_url())

    suggestions = read_next.under(request, post)
    mark_reactions(reader, [post])
    if request.method == "GET" and not post.was_read:
        record_first_read(reader, post, request.headers.get("User-Agent", ""))

    readers = ngettext("%(readers)s reader", "%(readers)s readers", post.reader_count)
    parts = {
        "readers": readers % {"readers": post.reader_count},
        "reactions": reaction_buttons(request, post),
        "discussion": discussion(request, post),
        "read_next": suggestions,
        **curation_parts(request, post),
    }
    others = translations_for(reader.viewer, post)
    translations = tuple(other for other in others if other.language != post.language)
    may_edit = post.may_be_edited_by(reader.viewer)
    if may_edit or not state:
        context = {
            "post": post,
            "original": _original(post),
            "translations": translations,
            "may_edit": may_edit,
        }
        return render(request, "web/post.html", context | parts)
    values = {"state": state, "edition": edition, "translations": translations}
    return shared_page(request, "web/post.html", values, parts, _with_post)


def _draft_or_moved(request: HttpRequest, slug: str) -> Post:
    posts = Post.objects.visible_to(request.user, own_drafts=True)
    return get_object_or_404(posts.for_reading().at(slug))


def _with_post(pages: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    (values,) = pages
    if not (post := whole_post(values["state"], values["edition"])):
        raise Http404
    return [{"post": post, "original": _original(post), **values}]


def _original(post: Post) -> Any:
    """Where a mirrored post was first published."""
    return post.original if _is_mirrored(post.pk) else None


@compiled
def _is_mirrored(post: int) -> QuerySet[Post, Any]:
    return Post.objects.filter(pk=post, original__isnull=False).values_list("pk")
