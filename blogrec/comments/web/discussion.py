"""The comments under a post. They are read afresh each time."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import quote

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from blogrec.accounts.models import is_moderator
from blogrec.blog.models import Post
from blogrec.comments import threads
from blogrec.comments.models import Comment
from blogrec.core.compiled import compiled, padded
from blogrec.core.paths import path_to
from blogrec.webkit.paging import with_page
from blogrec.webkit.shared_html import Parts, Values, shared_html, shared_pieces
from blogrec.webkit.templatetags.pages import day, minute, user_chip

COMMENTS_PER_PAGE = 50


class _Writer(NamedTuple):
    """As much of a user as `user_chip` shows."""

    pk: int
    username: str
    display_name: str
    avatar: str

    def get_absolute_url(self) -> str:
        return path_to("author", self.username)


class _Shown(NamedTuple):
    is_held: bool
    html: str
    created_at: datetime
    edited_at: datetime | None
    guest_name: str
    author: _Writer | None

    @property
    def author_name(self) -> str:
        return self.author.display_name if self.author else self.guest_name

    def texts(self) -> dict[str, str]:
        written, guest = timezone.localtime(self.created_at), self.guest_name or _("Anonymous")
        return {
            "writer": user_chip(self.author) if self.author else Truncator(guest).chars(60),
            # Sanitized when the comment was saved.
            "html": SafeString(self.html),
            "iso": written.isoformat(),
            "day": day(written),
            "minute": minute(written),
            "edited": minute(timezone.localtime(self.edited_at)) if self.edited_at else "",
        }


def discussion(request: HttpRequest, post: Post) -> SafeString:
    """Its page that `?page=` or `?comment=` asks for."""
    user, post_url = request.user, post.get_absolute_url()
    entries = threads.outline(post, user) if post.is_live and threads.has_any(post, user) else []
    wanted = request.GET.get("comment")
    place = next((n for n, entry in enumerate(entries) if str(entry.id) == wanted), 0)
    number = request.GET.get("page") or place // COMMENTS_PER_PAGE + 1
    page = Paginator(entries, COMMENTS_PER_PAGE).get_page(number)
    role = {
        "is_signed_in": user.is_authenticated,
        "moderates": is_moderator(user),
        "is_own_post": post.is_by(user),
    }
    parts = {"post_path": quote(post_url), "comments": ""}
    if user.is_authenticated:
        parts |= {
            "add_url": path_to("add-comment", post.slug),
            "report_url": path_to("report", post.pk, "post"),
            "review_url": path_to("moderation-case", post.pk, "post"),
        }
    if entries:
        parts["comments"] = _comments(request, post, list(page), role)
    values = {
        "status": post.status,
        "is_open": post.is_live,
        "total": sum(entry.is_readable for entry in entries),
        "paging": (len(entries), page.number, COMMENTS_PER_PAGE),
    }
    template = "comments/partials/discussion.html"
    return shared_html(request, template, role | values, parts, with_page)


def _comments(
    request: HttpRequest, post: Post, entries: list[threads.Entry], role: dict[str, bool]
) -> SafeString:
    shown = _shown(threads.readable_among(entries))
    common = {"post_url": post.get_absolute_url(), "add_url": path_to("add-comment", post.slug)}
    reader = request.user.pk

    def piece(entry: threads.Entry) -> tuple[Values, Parts]:
        values, parts = {"depth": min(entry.depth, 3)}, {"id": str(entry.id)}
        if not (comment := shown.get(entry.id)):
            return values, parts
        writer, parent = comment.author, entry.parent and shown.get(entry.parent.id)
        kind = {
            "is_shown": True,
            "is_held": comment.is_held,
            "is_edited": bool(comment.edited_at),
            "is_reply": bool(parent),
            "is_by_guest": not writer,
            "is_by_author": bool(writer and writer.pk == post.author_id),
            "is_mine": bool(writer and writer.pk == reader),
        }
        if entry.parent and parent:
            name = Truncator(parent.author_name).chars(30)
            parts |= {"parent_id": str(entry.parent.id), "name": name}
        parts |= common | comment.texts() | (_tool_urls(entry.id) if reader else {})
        return values | kind | role, parts

    return shared_pieces(request, "comments/partials/comment.html", list(map(piece, entries)))


def _tool_urls(comment: int) -> dict[str, str]:
    return {
        "edit_url": path_to("edit-comment", comment),
        "delete_url": path_to("delete-comment", comment),
        "report_url": path_to("report", comment, "comment"),
        "review_url": path_to("moderation-case", comment, "comment"),
    }


def _shown(ids: Collection[int]) -> dict[int, _Shown]:
    found = {}
    for row in _read(padded(ids)):
        pk, status, html, created, edited, guest, author, name, nickname, avatar = row
        times = created.replace(tzinfo=UTC), edited and edited.replace(tzinfo=UTC)
        writer = _Writer(author, name, nickname or name, avatar) if author else None
        found[pk] = _Shown(status == Comment.Status.HELD, html, *times, guest, writer)
    return found


@compiled
def _read(ids: list[int]) -> QuerySet[Comment, Any]:
    own = ["pk", "status", "html", "created_at", "edited_at", "guest_name", "author"]
    writer = ["author__username", "author__nickname", "author__avatar"]
    return Comment.objects.filter(pk__in=ids).values_list(*own, *writer)
