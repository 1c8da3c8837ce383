"""Telling followers of new posts, and people of their mentions in them.

It looks at what is released, so a schedule, a review and the editor all count alike.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from blogrec.blog.models import Post
from blogrec.follows.models import Follow
from blogrec.friends.rules import is_friend_of, not_blocked
from blogrec.news.models import Announcement
from blogrec.notifications.actions import notify_all
from blogrec.notifications.mentions import mentioned_in
from blogrec.notifications.models import Notification
from blogrec.transfer.models import ImportedPost

NEWS_FOR = timedelta(days=7)
# An import may bring any number of posts that are dated today.
IMPORTED_NEWS_FOR, IMPORTED_AT_MOST = timedelta(days=1), 3
_AT_ONCE = 100


def announce_posts(**_: Any) -> None:
    now = timezone.now()
    edited = Q(updated_at__gt=now - NEWS_FOR) & _written_here()
    done = Announcement.objects.filter(post=OuterRef("pk"), revision=OuterRef("revision"))
    released = Post.objects.filter(
        ~Exists(done),
        status__in=[Post.Status.PUBLISHED, Post.Status.FRIENDS],
        author__is_active=True,
    ).select_related("author")
    # Apart, so that each reads a short stretch of its own index.
    for recent in (Q(published_at__range=(now - NEWS_FOR, now)), edited & ~Q(published_at__gt=now)):
        for pk in list(released.filter(recent).values_list("pk", flat=True)[:_AT_ONCE]):
            if post := released.defer("body", "toc").filter(pk=pk).first():
                _announce(post, now)


def _written_here() -> Q:
    return Q(~Exists(ImportedPost.objects.filter(post=OuterRef("pk"))), key__startswith="site:")


def _announce(post: Post, now: datetime) -> None:
    """Marked last: if this is cut short, repeating it tells nobody twice."""
    assert post.author
    is_imported = not Post.objects.filter(_written_here(), pk=post.pk).exists()
    if post.published_at and _is_news(post, now, is_imported):
        follows = Follow.objects.filter(
            not_blocked(post.author, "user"),
            is_friend_of(post.author, "user") if post.status == Post.Status.FRIENDS else Q(),
            author=post.author,
        )
        followers = list(follows.values_list("user", flat=True))
        notify_all(followers, post.author.pk, Notification.Kind.POST, post_id=post.pk)
    # The names in an imported text are those of another site.
    if not is_imported:
        named = mentioned_in(post.html)
        notify_all(named, post.author.pk, Notification.Kind.MENTION, post_id=post.pk)
    Announcement.objects.update_or_create({"revision": post.revision}, post=post)


def _is_news(post: Post, now: datetime, is_imported: bool) -> bool:
    since = now - (IMPORTED_NEWS_FOR if is_imported else NEWS_FOR)
    if post.is_page or not post.published_at or post.published_at < since:
        return False
    if Announcement.objects.filter(post=post).exists():
        return False
    lately = Announcement.objects.filter(post__author=post.author, post__published_at__gte=since)
    return not is_imported or lately.count() < IMPORTED_AT_MOST
