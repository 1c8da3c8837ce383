"""Saying why a post is suggested."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from blogrec.blog import heat
from blogrec.blog.models import Post
from hadoop.kernels.trending import Trends
from hadoop.ranking.offer import UNTRIED_BELOW_READERS
from hadoop.ranking.picks import (
    FOLLOWED,
    HISTORY,
    HOT,
    POPULAR,
    READERS,
    SAME_READERS,
    SAME_SUBJECT,
    SUBJECT,
    TASTE,
    TRENDING,
    UNTRIED,
    Pick,
)

# Fewer readers than this, lately, make no post popular.
_CROWD, _HALF_LIFE_OF_LATELY = 3, 48
_LONGEST_NAME = 60
# By the kinds of hadoop.kernels.visits.
ACTS = ["wrote", "read", "liked", "favorited", "commented"]
_TEXTS = {
    "wrote": _("Because you wrote “%(name)s”"),
    "read": _("Because you read “%(name)s”"),
    "liked": _("Because you liked “%(name)s”"),
    "favorited": _("Because you favorited “%(name)s”"),
    "commented": _("Because you commented on “%(name)s”"),
    SUBJECT: _("Similar to “%(name)s”"),
    FOLLOWED: _("Because you follow %(name)s"),
    TASTE: _("Read by people with your taste"),
    HISTORY: _("Based on what you have read"),
    TRENDING: _("Trending now"),
    POPULAR: _("Read by others here"),
    UNTRIED: _("New, and few have read it yet"),
    HOT: _("Popular right now"),
    "barely-read": _("Few have read it yet"),
    "unread": _("Waiting for its first readers"),
    SAME_READERS: _("Popular with readers of this post"),
    SAME_SUBJECT: _("On a similar subject"),
}


@dataclass(frozen=True)
class Suggestion:
    post: Post
    score: float
    reason_code: str
    because_of: str = ""
    # Where it is shown, and its position there from 1.
    place: str = ""
    slot: int = 0
    # As in its Pick.
    experiment: int = 0
    team: int = 0

    @property
    def reason(self) -> str:
        name = self.because_of
        # Truncator is slow even where it has nothing to cut.
        name = name if len(name) <= _LONGEST_NAME else Truncator(name).chars(_LONGEST_NAME)
        return str(_TEXTS[self.reason_code]) % {"name": name}


def reason_for(
    pick: Pick, post: Post, cause: str | None, follows: Mapping[str, set[int]], trends: Trends
) -> tuple[str, str]:
    """Its code and the name it mentions. `cause` is a title, if the reader may still see it."""
    if pick.reason in (READERS, SUBJECT):
        code = ACTS[pick.kind] if pick.reason == READERS else SUBJECT
        return (HISTORY, "") if cause is None else (code, cause)
    if pick.reason == FOLLOWED:
        names = [tag.name for tag in post.tags.all() if tag.pk in follows["tags"]]
        if post.category and post.category_id in follows["category"]:
            names.append(post.category.name)
        if post.author and post.author_id in follows["author"]:
            names.append(post.author.display_name)
        if names:
            return FOLLOWED, names[0]
    is_tried = pick.reason == UNTRIED and post.reader_count >= UNTRIED_BELOW_READERS
    if is_tried or pick.reason in (FOLLOWED, HOT, TRENDING, POPULAR):
        return _by_numbers(pick, post, trends), ""
    return pick.reason, ""


def _by_numbers(pick: Pick, post: Post, trends: Trends) -> str:
    """A post can lead a list just by being new, or the least forgotten."""
    readers, now = max(post.reader_count, post.like_count, post.favorite_count), timezone.now()
    if readers < 2:
        return "barely-read" if readers else "unread"
    if pick.reason not in (HOT, TRENDING) or readers < _CROWD:
        return POPULAR
    is_young = post.freshness > heat.freshness(now) - 1
    lately = trends.visits(np.array([post.pk]), _HALF_LIFE_OF_LATELY, now.timestamp())[0]
    return pick.reason if is_young or lately > _CROWD - 0.5 else POPULAR
