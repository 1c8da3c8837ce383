from collections.abc import Collection

from django.db import transaction

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Post, Tag
from blogrec.follows.actions import set_following
from recommend.models import Dismissal
from recommend.queries import topics_of


def dismiss(user: User, target: Post | User) -> Dismissal:
    """Never suggest this post, or this author's posts, to the user again."""
    if isinstance(target, Post):
        return Dismissal.objects.get_or_create(user=user, post=target)[0]
    return Dismissal.objects.get_or_create(user=user, author=target)[0]


@transaction.atomic
def pick_topics(user: User, topics: Collection[Category | Tag]) -> None:
    """Follow these categories and tags, and no others."""
    current = set(topics_of(user))
    for topic in current.difference(topics):
        set_following(user, topic, False)
    for topic in set(topics) - current:
        set_following(user, topic, True)
