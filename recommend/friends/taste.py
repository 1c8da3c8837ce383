"""People of similar taste, for a user whose friends lead to too few.

Of other people only likes are read. Were their favorites or reads matched, a user could save a
single post and learn who else had.
"""

import math
from collections import defaultdict
from itertools import accumulate

from blogrec.accounts.models import User
from blogrec.behavior.models import Event, Kind
from blogrec.blog.models import Post
from recommend.interests.removed import removed_among

_RECENT_EVENTS = 200
_LIKES_READ = 10_000


def kindred_people(user: User) -> tuple[list[int], list[int]]:
    """Ids of authors whose posts the user chose, and of readers who liked them; best first."""
    chosen = user.event_set.filter(kind__in=[Kind.LIKE, Kind.FAVORITE]).order_by("-time", "-id")
    post_ids = list(chosen.values_list("post", flat=True)[:_RECENT_EVENTS])
    post_ids = list(set(post_ids) - removed_among(user.pk, post_ids))
    posts = Post.objects.visible_to(user).filter(pk__in=post_ids).order_by("like_count", "pk")
    rows = list(posts.values_list("pk", "author", "like_count"))
    authors = _best_first([(author, 1) for _, author, _ in rows if author])

    # The least liked posts say the most about taste, and are the cheapest to look up.
    totals = accumulate((likes for _, _, likes in rows), initial=0)
    weights = {
        post: 1 / math.log(2 + likes)
        for (post, _, likes), before in zip(rows, totals, strict=False)
        if before < _LIKES_READ
    }
    likes = Event.objects.filter(post__in=weights, kind=Kind.LIKE).values_list("user", "post")
    return authors, _best_first([(reader, weights[post]) for reader, post in likes[:_LIKES_READ]])


def _best_first(points: list[tuple[int, float]]) -> list[int]:
    totals: dict[int, float] = defaultdict(float)
    for person, value in points:
        totals[person] += value
    return sorted(totals, key=lambda person: (-totals[person], person))
