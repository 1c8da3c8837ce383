from typing import Any
from django import template
from django.core.paginator import Paginator
from django.urls import reverse
from blogrec.accounts.models import User, Viewer, is_moderator
from blogrec.blog.models import Post
from blogrec.comments import threads
from blogrec.follows import queries as follows
from blogrec.follows.models import Target, field_of
from blogrec.moderation import evidence
from blogrec.moderation.models import Subject, account_of, kind_of
from blogrec.moderation.models import case_url

register = template.Library()


@register.filter
def follow_url(target: Target) -> str:
    name = target.username if isinstance(target, User) else target.slug
    return reverse("follow", args=[field_of(target), name])


@register.filter
def follows_now(viewer: Viewer, target: Target) -> bool:
    return follows.is_following(viewer, target)


@register.filter
def follower_count(author: User, viewer: Viewer) -> int:
    return follows.followers_of(author, viewer).count()
