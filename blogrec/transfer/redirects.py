"""Sending visitors of a blog's old URLs to where things are now."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.urls import reverse

from blogrec.accounts.models import User, Viewer
from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.core.slugs import slugify
from blogrec.transfer import old_urls
from blogrec.transfer.models import Redirect

_LISTING = re.compile(r"/(category|categories|tags?|authors?)/(?:.*/)?([^/]+)")
# Where WordPress, Hexo and Hugo keep theirs, so that subscribers move too.
_FEEDS = {"/feed", "/feed/atom", "/rss", "/atom.xml", "/rss.xml", "/rss2.xml", "/index.xml"}
_Handler = Callable[[HttpRequest], HttpResponse]


def old_url_middleware(get_response: _Handler) -> _Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # WordPress's `/?p=123` is also the front page.
        is_numbered = request.path == "/" and ("p" in request.GET or "page_id" in request.GET)
        if request.method in ("GET", "HEAD") and (response.status_code == 404 or is_numbered):
            path = old_urls.normal_path(request.get_full_path())
            target = _new_place(path, request.user)
            if not target and path in _FEEDS:
                return HttpResponsePermanentRedirect(reverse("feed"))
            if target and unquote(target.get_absolute_url()) != request.path:
                return HttpResponsePermanentRedirect(target.get_absolute_url())
        return response

    return middleware


def _new_place(path: str, viewer: Viewer) -> Post | Label | User | None:
    alike = Redirect.objects.filter(fingerprint=old_urls.fingerprint(path)).order_by("pk")
    if found := min(alike[:100], key=lambda redirect: redirect.path != path, default=None):
        visible = Post.objects.visible_to(viewer, own_drafts=True)
        return visible.filter(pk=found.post_id).only("slug").first()
    if not (listing := _LISTING.fullmatch(path)):
        return None
    kind, name = listing[1], unquote(listing[2])
    if kind.startswith("author"):
        return User.objects.filter(username=name, is_active=True).first()
    # A post has one category here, and its others became tags.
    for model in (Tag,) if kind.startswith("tag") else (Category, Tag):
        posts = Post.objects.visible_to(viewer)
        if label := model.objects.filter(slug=slugify(name), posts__in=posts).first():
            return label
    return None
