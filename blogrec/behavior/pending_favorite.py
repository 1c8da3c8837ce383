"""A guest who presses Favorite gets it on signing in or registering."""

import time
from typing import Any

from django.http import HttpRequest

from blogrec.accounts.models import User
from blogrec.behavior.actions import set_favorite
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post

_KEY = "wanted-favorite"
_KEPT_SECONDS = 3600


def remember(request: HttpRequest, slug: str) -> None:
    if (
        post_id := Post.objects.visible_to(request.user)
        .at(slug)
        .values_list("pk", flat=True)
        .first()
    ):
        request.session[_KEY] = [post_id, time.time()]


def grant(request: HttpRequest, user: User, **_: Any) -> None:
    post_id, asked_at = request.session.pop(_KEY, [0, 0])
    posts = Post.objects.visible_to(user).as_cards().filter(pk=post_id)
    if time.time() - asked_at < _KEPT_SECONDS and (post := posts.first()):
        set_favorite(Reader(user), post, True)
