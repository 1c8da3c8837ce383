"""Saying why a post is suggested."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from blogrec.blog.models import Post
from hadoop.kernels.algorithms import POPULAR, TASTE, TRENDING, Pick
from hadoop.kernels.ranking import CONTENT, READERS
from recommend.arranging import FOLLOWED, HOT, UNTRIED
from recommend.ranker import SAME_READERS, SAME_WORDS

# By the kinds of hadoop.kernels.visits.
_ACTS = ["wrote", "read", "liked", "favorited", "commented"]
_TEXTS = {
    "wrote": _("Because you wrote “%(name)s”"),
    "read": _("Because you read “%(name)s”"),
    "liked": _("Because you liked “%(name)s”"),
    "favorited": _("Because you favorited “%(name)s”"),
    "commented": _("Because you commented on “%(name)s”"),
    CONTENT: _("Similar to “%(name)s”"),
    FOLLOWED: _("Because you follow %(name)s"),
    TASTE: _("Read by people with your taste"),
    "history": _("Based on what you have read"),
    TRENDING: _("Trending now"),
    POPULAR: _("Read by others here"),
    UNTRIED: _("New, and few have read it yet"),
    HOT: _("Popular right now"),
    "unread": _("Waiting for its first readers"),
    SAME_READERS: _("Popular with readers of this post"),
    SAME_WORDS: _("On a similar subject"),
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

    @property
    def reason(self) -> str:
        return _TEXTS[self.reason_code] % {"name": Truncator(self.because_of).chars(60)}


def reason_for(
    pick: Pick, post: Post, cause: str | None, follows: Mapping[str, set[int]]
) -> tuple[str, str]:
    """Its code and the name it mentions. `cause` is a title, if the reader may still see it."""
    if pick.reason in (READERS, CONTENT):
        code = _ACTS[pick.kind] if pick.reason == READERS else CONTENT
        return ("history", "") if cause is None else (code, cause)
    if pick.reason == FOLLOWED:
        names = [tag.name for tag in post.tags.all() if tag.pk in follows["tags"]]
        if post.category and post.category_id in follows["category"]:
            names.append(post.category.name)
        if post.author and post.author_id in follows["author"]:
            names.append(post.author.display_name)
        if names:
            return FOLLOWED, names[0]
    if pick.reason in (FOLLOWED, HOT, TRENDING, POPULAR):
        # A post trends a little just by being published.
        if not (post.reader_count or post.like_count or post.favorite_count):
            return "unread", ""
        return POPULAR if pick.reason == FOLLOWED else pick.reason, ""
    return pick.reason, ""
