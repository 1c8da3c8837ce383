"""Sending visitors of a blog's old URLs to where things are now."""

import re
from collections.abc import Callable
from datetime import datetime
from urllib.parse import unquote, urlsplit

from dateutil.relativedelta import relativedelta
from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.urls import reverse
from django.utils import timezone

from blogrec.accounts.models import User, Viewer
from blogrec.accounts.queries import called
from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.core.slugs import slugify
from blogrec.transfer import old_urls
from blogrec.transfer.models import PlaceRedirect, Redirect

_LISTING = re.compile(r"/(category|categories|tags?|authors?)/(?:.*/)?([^/]+)")
# Where WordPress, Hexo and Hugo keep theirs, so that subscribers move too.
_FEED = re.compile(r"(?:/feed(?:/(?:atom|rss2?|rdf))?|/rss|/(?:atom|rss2?|index|feed)\.xml)$")
_MAIN_LISTS = re.compile(r"(/(en|zh(-\w+)?))?(/(posts?|blog))?")
_PAGE = re.compile(r"/page/\d+$")
_ARCHIVE = re.compile(
    r"/archives?|(?:/archives?)?/((?:19|20)\d\d)(?:/(0?[1-9]|1[0-2])(?:/\d\d?)?)?"
)
_QUERIES = ("p", "page_id", "feed", "m", "cat")
_Handler = Callable[[HttpRequest], HttpResponse]


def old_url_middleware(get_response: _Handler) -> _Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # WordPress's `/?p=123` and `/?feed=rss2` are also the front page.
        is_query = request.path == "/" and any(name in request.GET for name in _QUERIES)
        if request.method in ("GET", "HEAD") and (response.status_code == 404 or is_query):
            target = _new_url(_old_path(request), request.user)
            if target and unquote(urlsplit(target).path) != request.path:
                return HttpResponsePermanentRedirect(target)
        return response

    return middleware


def redirects_for(viewer: Viewer) -> QuerySet[Redirect]:
    """Without those that would name a post that is hidden from the viewer."""
    visible = Post.objects.visible_to(viewer, own_drafts=True).filter(pk=OuterRef("post"))
    usable = Redirect.objects.filter(Q(post=None) | Exists(visible))
    return usable.select_related("post").only("path", "target", "post__slug")


def _old_path(request: HttpRequest) -> str:
    """WordPress's queries become the paths that it has with permalinks."""
    path, query = old_urls.normal_path(request.get_full_path()), request.GET
    if path != "/":
        return path
    if query.get("cat", "").isdecimal():
        path = f"/cat/{query['cat']}"
    elif month := re.match(r"(\d{4})(\d\d)?", query.get("m", "")):
        path = "/".join(["", *filter(None, month.groups())])
    return (
        path.rstrip("/") + "/feed" if query.get("feed") in ("rss", "rss2", "atom", "rdf") else path
    )


def _new_url(path: str, viewer: Viewer) -> str | None:
    alike = Redirect.objects.filter(fingerprint=old_urls.fingerprint(path)).order_by("pk")[:100]
    if found := [redirect for redirect in alike if redirect.path == path] or list(alike):
        usable = redirects_for(viewer).filter(pk__in=[one.pk for one in found])
        redirect = usable.order_by("post", "pk").first()
        return redirect.leads_to if redirect else None
    listing, is_feed = _FEED.subn("", _PAGE.sub("", path))
    if _MAIN_LISTS.fullmatch(listing) and is_feed:
        return reverse("feed")
    if not listing:
        return reverse("latest")
    if (dated := _ARCHIVE.fullmatch(listing)) and not is_feed:
        return _archive(dated[1], dated[2], viewer)
    # A category's URL may name its parents too.
    forms = [listing, re.sub(r"^(/categor(?:y|ies))/.*/", r"\1/", listing)]
    moved = PlaceRedirect.objects.filter(fingerprint__in=map(old_urls.fingerprint, forms)).first()
    if moved and moved.target.startswith(settings.MEDIA_URL):
        return moved.target
    if not (place := _list_at(moved.target if moved else listing, viewer)):
        return None
    return place.get_absolute_url() + ("feed.xml" if is_feed else "")


def _archive(year: str | None, month: str | None, viewer: Viewer) -> str | None:
    if not year:
        return reverse("archive")
    start = datetime(int(year), int(month or 1), 1, tzinfo=timezone.get_default_timezone())
    end = start + relativedelta(months=1 if month else 12)
    posts = Post.objects.listed_for(viewer).filter(published_at__gte=start, published_at__lt=end)
    if not posts.exists():
        return None
    return reverse("month", args=[start.year, start.month]) if month else reverse("archive")


def _list_at(path: str, viewer: Viewer) -> Label | User | None:
    if not (listing := _LISTING.fullmatch(re.sub(r"^/(en|zh(-\w+)?)(?=/)", "", path))):
        return None
    kind, name = listing[1], unquote(listing[2])
    if kind.startswith("author"):
        return called(User.objects.filter(is_active=True), name).first()
    # A post has one category here, and its others became tags.
    for model in (Tag,) if kind.startswith("tag") else (Category, Tag):
        posts = Post.objects.visible_to(viewer)
        if label := model.objects.at(slugify(name)).filter(posts__in=posts).first():
            return label
    return None
