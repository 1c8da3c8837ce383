"""Which posts a subscriber's digest holds."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.urls import reverse

from blogrec.accounts.models import Viewer
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post
from blogrec.core.compiled import compiled
from blogrec.core.languages import reader_language
from blogrec.subscriptions import queries
from blogrec.subscriptions.models import WEEK, Subscriber

LENGTH = 10
# However long mail was held up.
OLDEST = timedelta(days=30)
_SHORTLIST = 500


class Item(NamedTuple):
    post: int
    slug: str
    title: str
    excerpt: str
    author: str
    reason: str = ""

    @property
    def path(self) -> str:
        return reverse("post-from-mail", args=[self.slug])


def items_for(subscriber: Subscriber, now: datetime) -> list[Item]:
    """What is new to them and visible at this moment, best first, in the active language."""
    user, last = subscriber.user, subscriber.last_digest_at
    since = max(min(now, last or subscriber.created_at + WEEK) - WEEK, now - OLDEST)
    rows = _new(user or AnonymousUser(), now, since, last or since, subscriber.last_post_id)
    if rows and (sent := queries.posts_sent_to(user, subscriber)):
        # A translation is the same post. Its group may have been made since.
        groups = {row[-1] for row in rows if row[-1]}
        versions = Post.objects.filter(translation_group__in=groups)
        known = {
            group for pk, group in versions.values_list("pk", "translation_group") if pk in sent
        }
        rows = [row for row in rows if row[0] not in sent and row[-1] not in known]
    if user and rows:
        # Here, since every command loads this module and few need scipy.
        from recommend.shortlist import best_among

        return [
            Item(post.pk, post.slug, post.title, post.excerpt, author, str(one.reason))
            for one in best_among(Reader(user), [row[0] for row in rows], LENGTH)
            for post in [one.post]
            for author in [post.author.display_name if post.author else ""]
        ]
    language = reader_language()
    in_own = {group for *_, written_in, group in rows if group and written_in == language}
    return [
        Item(pk, slug, title, excerpt, nickname or username or "")
        for pk, slug, title, excerpt, nickname, username, written_in, group in rows
        if written_in == language or group not in in_own
    ][:LENGTH]


@compiled
def _new(
    viewer: Viewer, now: datetime, since: datetime, last: datetime, last_post: int
) -> QuerySet[Post, Any]:
    """Hottest first. A post may be dated before the digest that it came too late for."""
    posts = Post.objects.visible_to(viewer, now=now).filter(
        Q(published_at__gt=last) | Q(updated_at__gt=last) | Q(pk__gt=last_post),
        is_page=False,
        published_at__range=(since, now),
    )
    return posts.order_by("-heat", "-id").values_list(
        *["pk", "slug", "title", "excerpt", "author__nickname", "author__username"],
        *["language", "translation_group"],
    )[:_SHORTLIST]
