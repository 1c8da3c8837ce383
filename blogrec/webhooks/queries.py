"""What a webhook may be told of: only what a guest can see."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from blogrec.accounts.models import User
from blogrec.blog.models import Post, PostQuerySet
from blogrec.comments.models import Comment, CommentQuerySet
from blogrec.friends.rules import people_visible_to


def public_posts() -> PostQuerySet:
    return Post.objects.visible_to(AnonymousUser())


def public_comments() -> CommentQuerySet:
    return Comment.objects.visible_to(AnonymousUser())


def registered_accounts() -> QuerySet[User]:
    """Without those that imports make, which have no password."""
    people = people_visible_to(AnonymousUser())
    return people.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exclude(password="")
