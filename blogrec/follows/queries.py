from django.db.models import Q, QuerySet

from blogrec.accounts.models import User, Viewer
from blogrec.accounts.queries import called
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.follows.models import Follow, Target, field_of
from blogrec.friends.rules import not_blocked, people_in_reach_of


def feed_of(user: User) -> PostQuerySet:
    """Others' posts by the authors and under the topics that the user follows, newest first."""
    follows = user.follows.all()
    tagged = Post.tags.through.objects.filter(tag__in=follows.values("tag")).values("post")
    followed = (
        Q(author__in=follows.values("author"))
        | Q(category__in=follows.values("category"))
        | Q(pk__in=tagged)
    )
    return Post.objects.listed_for(user).filter(followed).exclude(author=user).newest_first()


def is_following(viewer: Viewer, target: Target) -> bool:
    return viewer.is_authenticated and viewer.follows.filter(**{field_of(target): target}).exists()


def followed_by(user: User) -> QuerySet[Follow]:
    follows = user.follows.filter(not_blocked(user, "author")).exclude(author__is_active=False)
    return follows.select_related("author", "tag", "category").order_by("-created_at", "-id")


def followers_of(author: User, viewer: Viewer) -> QuerySet[Follow]:
    follows = author.followers.filter(not_blocked(viewer, "user"), user__is_active=True)
    return follows.select_related("user").order_by("-created_at", "-id")


def find_target(user: User, kind: str, name: str) -> Target | None:
    """The author (by username), tag or category (by slug), if the user may know of it."""
    if kind == "author":
        return called(people_in_reach_of(user), name).first()
    if kind == "category":
        return Category.objects.at(name).first()
    # A tag that only drafts carry is as private as they are.
    tag = Tag.objects.at(name).first()
    posts = Post.objects.visible_to(user, own_drafts=True)
    return tag if tag and (is_following(user, tag) or posts.filter(tags=tag).exists()) else None
