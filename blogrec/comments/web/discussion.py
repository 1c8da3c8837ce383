"""The comments under a post."""

from urllib.parse import quote

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from blogrec.blog.models import Post
from blogrec.comments import threads
from blogrec.webkit.shared_html import shared_html

COMMENTS_PER_PAGE = 50
_TEMPLATE = "comments/partials/discussion.html"


def discussion(request: HttpRequest, post: Post) -> SafeString:
    """Its page that `?page=` or `?comment=` asks for. Comments are read afresh each time."""
    has_any = post.is_live and threads.has_any(post, request.user)
    if not has_any and not request.user.is_authenticated:
        return shared_html(
            request, _TEMPLATE, {"is_open": True}, {"post_path": quote(post.get_absolute_url())}
        )
    entries = threads.outline(post, request.user) if has_any else []
    wanted = request.GET.get("comment")
    place = next((n for n, entry in enumerate(entries) if str(entry.id) == wanted), 0)
    number = request.GET.get("page") or place // COMMENTS_PER_PAGE + 1
    page = Paginator(entries, COMMENTS_PER_PAGE).get_page(number)
    threads.fill(post, page)
    context = {
        "post": post,
        "post_path": quote(post.get_absolute_url()),
        "is_open": post.is_live,
        "is_own_post": post.is_by(request.user),
        "page": page,
        "total": sum(entry.is_readable for entry in entries),
    }
    return render_to_string(_TEMPLATE, context, request)
