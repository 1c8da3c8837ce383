"""What search engines read. A large site is split by ranges of ids, which need no sorting."""

from collections import defaultdict

from django.contrib.auth.models import AnonymousUser
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.views.decorators.http import require_safe

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Post, Tag
from blogrec.webkit.guards import origin_of

POSTS_PER_PART = 1000
# The protocol allows 50,000 addresses in a file.
_LABELS_PER_PART = 40_000


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    last = (Post.objects.aggregate(last=Max("pk"))["last"] or 0) // POSTS_PER_PART
    if not last:
        return part(request, 0)
    paths = [reverse("sitemap-part", args=[number]) for number in range(last + 1)]
    return _xml(request, "blog/sitemap_index.xml", paths)


@require_safe
def part(request: HttpRequest, number: int) -> HttpResponse:
    if number >= 2**31:
        raise Http404
    ids = (number * POSTS_PER_PART, (number + 1) * POSTS_PER_PART - 1)
    # A mirrored post is in the sitemap of its own blog.
    public = Post.objects.visible_to(AnonymousUser()).filter(original=None)
    posts = public.filter(pk__range=ids)
    listed = posts.filter(is_page=False)
    start = reverse("post", args=["-"]).removesuffix("-/")

    def path_of(slug: str) -> str:
        return iri_to_uri(f"{start}{slug}/")

    rows = posts.order_by("pk").values_list("slug", "updated_at", "translation_group")
    versions: dict[int | None, dict[str, str]] = defaultdict(dict)
    linked = public.filter(translation_group__in=posts.values("translation_group"))
    for group, language, slug in linked.values_list("translation_group", "language", "slug"):
        versions[group][language] = path_of(slug)
    alternates = {
        group: sorted(paths.items()) for group, paths in versions.items() if len(paths) > 1
    }
    pages = [] if number else [reverse(name) for name in ("latest", "hot", "topics", "archive")]
    for owners in (
        User.objects.filter(posts__in=listed).only("username"),
        Category.objects.filter(posts__in=listed),
        Tag.objects.filter(posts__in=listed),
    ):
        pages += [each.get_absolute_url() for each in owners.distinct()[:_LABELS_PER_PART]]
    entries = [
        (path_of(slug), changed.isoformat(), alternates.get(group, []))
        for slug, changed, group in rows
    ]
    return _xml(request, "blog/sitemap.xml", [*entries, *((path, "", []) for path in pages)])


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    closed = [f"Disallow: {path}" for path in ("/admin/", "/api/", "/me/", "/search/", "/for-you/")]
    sitemap = origin_of(request) + reverse("sitemap")
    lines = ["User-agent: *", *closed, f"Sitemap: {sitemap}", ""]
    return HttpResponse("\n".join(lines), content_type="text/plain; charset=utf-8")


def _xml(request: HttpRequest, template: str, entries: object) -> HttpResponse:
    context = {"origin": origin_of(request), "entries": entries}
    return render(request, template, context, content_type="application/xml; charset=utf-8")
