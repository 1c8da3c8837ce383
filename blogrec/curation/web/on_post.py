"""What a post's page shows of its series and its pin."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from blogrec.blog.models import Post
from blogrec.curation.models import curates_posts
from blogrec.curation.queries import parts_of, pinned_ids, series_id_of
from blogrec.webkit.shared_html import shared_html
from blogrec.webkit.site import lists_of, site_of


def curation_parts(request: HttpRequest, post: Post) -> dict[str, str]:
    parts = {"series_contents": "", "series_steps": "", "pin_button": _pin_button(request, post)}
    if not (series_id := series_id_of(post, site_of(request).edition)):
        return parts
    # A draft's author sees the series as it will be.
    posts = parts_of(series_id, request.user, own_drafts=not post.is_live)
    rows = list(posts.values_list("slug", "title", "language", "part__series__title"))
    links, slugs = tuple(row[:3] for row in rows), [row[0] for row in rows]
    if post.slug not in slugs:
        return parts
    at = slugs.index(post.slug)
    contents = {"id": series_id, "title": rows[0][3], "links": links, "number": at + 1}
    steps = {"before": links[at - 1] if at else None, "after": next(iter(links[at + 1 :]), None)}
    return parts | {
        "series_contents": shared_html(request, "curation/partials/contents.html", contents),
        "series_steps": shared_html(request, "curation/partials/steps.html", steps),
    }


def _pin_button(request: HttpRequest, post: Post) -> str:
    if post.is_page or post.status != Post.Status.PUBLISHED or not curates_posts(request.user):
        return ""
    context = {"post": post, "is_pinned": post.pk in pinned_ids(lists_of(request))}
    return render_to_string("curation/partials/pin_button.html", context, request)
