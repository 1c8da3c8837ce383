"""Atom feeds. They hold what a guest may see, whoever asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.contrib.syndication.views import Feed
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import translation
from django.utils.encoding import iri_to_uri
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.views.decorators.http import conditional_page, require_safe

from blogrec.accounts.queries import called
from blogrec.blog.lists import Lists
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.blog.post_states import listed_states
from blogrec.blog.web.language_filter import asked_language, language_query
from blogrec.core.languages import Language
from blogrec.core.memo import Memo
from blogrec.friends.rules import people_visible_to
from blogrec.webkit.guards import origin_of
from blogrec.webkit.moves import moved
from blogrec.webkit.site import site_of, state_of

LENGTH = 20
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LOCAL_ADDRESS = re.compile(r'(<(?:a|img)\b[^<>]*? (?:href|src)=")/(?!/)')

_texts: Memo[bytes] = Memo(8 * 2**20)


class _FullTextAtom(Atom1Feed):
    def latest_post_date(self) -> datetime:
        """An empty feed would take the time of the request, and so never be unchanged."""
        return super().latest_post_date() if self.items else datetime.fromtimestamp(0, UTC)

    def item_attributes(self, item: dict[str, Any]) -> dict[str, str]:
        return {"xml:lang": item["language"]}

    def add_item_elements(self, handler: Any, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        handler.addQuickElement("content", item["html"], {"type": "html", "xml:base": item["link"]})


@dataclass(frozen=True)
class _Source:
    title: str
    description: str
    url: str
    ids: Sequence[int]


class _Moved(Exception):
    """Takes the label that was renamed, or that another was merged into."""


class _PostFeed(Feed):
    feed_type = _FullTextAtom

    def get_object(self, request: HttpRequest, **names: str) -> _Source:
        language = asked_language(request)
        source = self._source(request, language, names)
        source = replace(source, url=origin_of(request) + source.url)
        if not language:
            return source
        # A reader may subscribe to both, so each has its own title and id.
        title = f"{source.title} ({Language(language).label})"
        return replace(source, title=title, url=source.url + language_query(language))

    def _source(self, request: HttpRequest, language: str, names: dict[str, str]) -> _Source:
        site, lists = site_of(request), Lists(AnonymousUser(), state_of(request))
        # A feed is the same for all who ask, so it has every version unless it names a language.
        newest = partial(lists.newest, language=language, prefer="")
        if username := names.get("username"):
            author = get_object_or_404(called(people_visible_to(request.user), username))
            title = f"{author.display_name} · {site.name}"
            return _Source(title, author.bio, author.get_absolute_url(), newest(author=author.pk))
        if slug := names.get("category"):
            category = get_object_or_404(Category.objects.at(slug))
            if category.slug != slug:
                raise _Moved(category)
            title, ids = f"{category} · {site.name}", newest(category=category.pk)
            return _Source(title, category.description, category.get_absolute_url(), ids)
        if slug := names.get("tag"):
            tag = get_object_or_404(Tag.objects.at(slug))
            # It exists for whoever can open the tag's page.
            if not Post.objects.visible_to(request.user, own_drafts=True).filter(tags=tag).exists():
                raise Http404
            if tag.slug != slug:
                raise _Moved(tag)
            ids = newest(tag=tag.pk)
            return _Source(f"{tag} · {site.name}", "", tag.get_absolute_url(), ids)
        return _Source(site.name, site.description, "/", newest())

    def get_feed(self, source: _Source, request: HttpRequest) -> Any:
        feed = super().get_feed(source, request)
        # Atom wants an author for every entry, and imported posts may have none.
        feed.feed["author_name"] = _text(site_of(request).name)
        origin, language = origin_of(request), asked_language(request)
        feed.feed["feed_url"] = origin + iri_to_uri(request.path) + language_query(language)
        if language:
            feed.feed["language"] = language
        home = f"{origin}/"
        for item in feed.items:
            item["link"], item["unique_id"] = origin + item["path"], origin + item["unique_id"]
            # Many feed readers ignore xml:base.
            item["html"] = _LOCAL_ADDRESS.sub(lambda found: found[1] + home, item["html"])
        return feed

    def title(self, source: _Source) -> str:
        return _text(source.title)

    def subtitle(self, source: _Source) -> str | None:
        return _text(source.description) or None

    def link(self, source: _Source) -> str:
        return source.url

    def items(self, source: _Source) -> PostQuerySet:
        posts = Post.objects.listed_for(AnonymousUser()).newest_first().defer("body", "toc")
        posts = posts.filter(pk__in=source.ids)
        return posts.select_related("author", "category").prefetch_related("tags", "old_slugs")

    def item_guid(self, post: Post) -> str:
        return post.first_url

    def item_title(self, post: Post) -> str:
        return _text(post.title)

    def item_description(self, post: Post) -> str:
        return escape(_text(post.excerpt))

    def item_author_name(self, post: Post) -> str | None:
        return _text(post.author.display_name) if post.author else None

    def item_pubdate(self, post: Post) -> datetime | None:
        return post.published_at

    def item_updateddate(self, post: Post) -> datetime:
        return max(post.updated_at, post.published_at or post.updated_at)

    def item_categories(self, post: Post) -> list[str]:
        return [_text(label.name) for label in (post.category, *post.tags.all()) if label]

    def item_extra_kwargs(self, post: Post) -> dict[str, Any]:
        cover = f'<p><img src="{escape(post.cover)}" alt=""></p>' if post.cover else ""
        html = _text(cover + post.html)
        return {"html": html, "language": post.language, "path": post.get_absolute_url()}


def _text(text: str) -> str:
    return _NOT_XML.sub("", text)


@require_safe
@conditional_page
def feed(request: HttpRequest, **names: str) -> HttpResponse:
    """It has no Last-Modified: taking a post down makes a feed older, so only the ETag can tell."""
    maker = _PostFeed()
    try:
        source = maker.get_object(request, **names)
    except _Moved as label:
        return moved(request, f"{label.args[0].get_absolute_url()}feed.xml")
    found = listed_states(AnonymousUser(), list(source.ids[:LENGTH]))
    source = replace(source, ids=tuple(sorted(found)))
    states = tuple(found[post][0] for post in source.ids)
    key = request.path, source, states, site_of(request).edition, translation.get_language()
    text = _texts.get_or_make(
        key, lambda: maker.get_feed(source, request).writeString("utf-8").encode()
    )
    return HttpResponse(text, content_type=_FullTextAtom.content_type)
