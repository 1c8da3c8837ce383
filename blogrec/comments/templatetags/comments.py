from typing import Any

from django import template
from django.core.paginator import Paginator

from blogrec.blog.models import Post
from blogrec.comments import threads

register = template.Library()


COMMENTS_PER_PAGE = 50


@register.simple_tag(takes_context=True)
def thread_page(context: template.Context, post: Post) -> dict[str, Any]:
    """The page of the discussion that `?page=` or `?comment=` asks for, and its total."""
    request = context["request"]
    wanted = request.GET.get("comment")
    entries = threads.outline(post, request.user) if threads.has_any(post, request.user) else []
    place = next((n for n, entry in enumerate(entries) if str(entry.id) == wanted), 0)
    number = request.GET.get("page") or place // COMMENTS_PER_PAGE + 1
    page = Paginator(entries, COMMENTS_PER_PAGE).get_page(number)
    threads.fill(post, page)
    return {"page": page, "total": sum(entry.is_readable for entry in entries)}
