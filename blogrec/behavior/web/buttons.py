from typing import NamedTuple

from django.http import HttpRequest
from django.utils.safestring import SafeString

from blogrec.blog.models import Post
from blogrec.webkit.shared_html import shared_html


class _Shown(NamedTuple):
    pk: int
    slug: str
    liked: bool
    favorited: bool
    like_count: int
    favorite_count: int


def reaction_buttons(request: HttpRequest, post: Post) -> SafeString:
    """For a post that `mark_reactions` has marked."""
    shown = _Shown(*(getattr(post, name) for name in _Shown._fields))
    return shared_html(request, "behavior/partials/reactions.html", {"post": shown})
