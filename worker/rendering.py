"""Rendering stored posts and comments again after an upgrade, the newest first.

Each row says which renderer made its HTML, so the work can stop anywhere and go on later.
"""

import logging
import math
import time
from collections.abc import Callable
from typing import Any

from django.db import DatabaseError, transaction
from django.db.models import QuerySet

from blogrec.blog.models import Post
from blogrec.blog.receivers import note_site_change
from blogrec.comments.models import Comment
from blogrec.core import markdown

logger = logging.getLogger(__name__)

_IDS_AT_ONCE = 500


def is_needed() -> bool:
    return any(_outdated(model).exists() for model in (Post, Comment))


def render_outdated(seconds: float = math.inf) -> int:
    """Stops after the text during which the time runs out. Gives how many it took."""
    deadline, done = time.monotonic() + seconds, 0
    if _outdated(Post).exists():
        try:
            done = _work_through(Post, _render_post, deadline)
        finally:
            # Kept pages follow a post's date, which has not moved.
            note_site_change()
    if not _outdated(Post).exists():
        done += _work_through(Comment, _render_comment, deadline)
    return done


def _outdated(model: type[Post | Comment]) -> QuerySet[Any]:
    return model.objects.filter(renderer__lt=markdown.VERSION)


def _work_through(model: type[Post | Comment], render: Callable[[int], None], until: float) -> int:
    done, waiting = 0, _outdated(model).order_by("-renderer", "-pk").values_list("pk", flat=True)
    while ids := list(waiting[:_IDS_AT_ONCE]):
        for pk in ids:
            try:
                render(pk)
            except DatabaseError:
                raise
            except Exception:
                logger.exception("%s %d keeps its earlier HTML", model.__name__, pk)
                _outdated(model).filter(pk=pk).update(renderer=markdown.VERSION)
            done += 1
            if time.monotonic() >= until:
                return done
    return done


def _render_post(pk: int) -> None:
    from blogrec.meaning.backlog import note_rendered_again

    # Without the earlier HTML, which had no limit.
    if not (post := _outdated(Post).defer("html", "toc").filter(pk=pk).first()):
        return
    post.derive_fields(render_again=True)
    names = ["html", "toc", "excerpt", "reading_minutes", "renderer"]
    # Linked translations must stay in different languages.
    names += [] if post.translation_group else ["language"]
    with transaction.atomic():
        # A save in the meantime wins. If it left the text alone, the post comes up again.
        unchanged = Post.objects.filter(pk=pk, revision=post.revision)
        if unchanged.update(**{name: getattr(post, name) for name in names}):
            note_rendered_again(post)


def _render_comment(pk: int) -> None:
    row = _outdated(Comment).filter(pk=pk)
    if not (comment := row.defer("html").first()):
        return
    try:
        comment.derive_fields()
    except markdown.TooLarge:
        comment.html = markdown.as_typed(comment.body).html
    # An edit in the meantime has set `renderer`, and a deletion the status.
    row.filter(status=comment.status).update(html=comment.html, renderer=markdown.VERSION)
