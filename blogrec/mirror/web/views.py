"""What embed.js asks for, from the pages of a blog that stays elsewhere."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from blogrec.behavior.actions import record_read
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post, PostQuerySet
from blogrec.mirror.queries import copy_of, public_copies, urls_on
from blogrec.mirror.web.listed import PageForm, for_listed_sites
from recommend.ranker import Ranker
from recommend.serving import GROUP_LENGTH, LIST_LENGTH
from search.actions import count_query
from search.filters import Filters
from search.models import QUERY_LENGTH

RESULTS = 10


class SearchForm(PageForm):
    q = forms.CharField(max_length=QUERY_LENGTH)


class ReadForm(PageForm):
    reader = forms.RegexField(r"^[0-9a-f]{32}\Z")


@dataclass(frozen=True)
class OnSite(Filters):
    site: str = ""

    def narrow(self, posts: PostQuerySet) -> PostQuerySet:
        return super().narrow(posts).filter(original__site=self.site)


@require_safe
@for_listed_sites(PageForm, "api")
def page(request: HttpRequest, asked: dict[str, Any]) -> HttpResponse:
    post = copy_of(asked["url"])
    labels = {
        "related": _("More like this"),
        "search": _("Search"),
        "nothing": _("No posts match"),
        "failed": _("The search failed. Try again."),
    }
    return JsonResponse(
        {
            "is_post": bool(post),
            "can_search": public_copies().filter(original__site=asked["site"]).exists(),
            "related": _related(post, asked["site"]) if post and not post.is_page else [],
            "labels": labels,
        }
    )


def _related(post: Post, site: str) -> list[dict[str, str]]:
    # With spares for the posts that the site does not have.
    ids = [pick.post for pick in Ranker(Reader(AnonymousUser())).like_post(post, LIST_LENGTH)]
    urls = urls_on(site, ids)
    ids = [pk for pk in ids if pk in urls][:GROUP_LENGTH]
    posts = Post.objects.only("title", "language").in_bulk(ids)
    return [_link(posts[pk], urls[pk]) for pk in ids if pk in posts]


@require_safe
@for_listed_sites(SearchForm, "search")
def search(request: HttpRequest, asked: dict[str, Any]) -> HttpResponse:
    # Imported late: the engine brings a Chinese dictionary.
    from search.queries import Searcher

    searcher = Searcher(AnonymousUser())
    results = searcher.search(asked["q"], limit=RESULTS, filters=OnSite(site=asked["site"]))
    count_query(asked["q"], found=bool(results.ids))
    urls = urls_on(asked["site"], results.ids)
    hits = searcher.hits(results, [pk for pk in results.ids if pk in urls])
    found = [_link(hit.post, urls[hit.post.pk]) | {"snippet": hit.snippet} for hit in hits]
    corrected = results.corrected_to if found else ""
    note = corrected and _("No post has that spelling. Showing results for:") + f" {corrected}"
    return JsonResponse({"results": found, "note": note})


@require_POST
@for_listed_sites(ReadForm, "track")
def read(request: HttpRequest, asked: dict[str, Any]) -> HttpResponse:
    has_opted_out = "1" in (request.headers.get("DNT"), request.headers.get("Sec-GPC"))
    if not has_opted_out and (post := copy_of(asked["url"])):
        # Hashed, so that a page can't act as one of this site's own guests.
        guest = salted_hmac("mirror-reader", asked["reader"]).hexdigest()[:32]
        reader = Reader.guest_named(guest, request.META["REMOTE_ADDR"])
        record_read(reader, post, request.headers.get("User-Agent", ""))
    return HttpResponse(status=204)


def _link(post: Post, url: str) -> dict[str, str]:
    return {"title": post.title, "url": url, "language": post.language}
