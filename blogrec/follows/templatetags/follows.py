from django import template
from django.urls import reverse

from blogrec.accounts.models import User, Viewer
from blogrec.follows import queries as follows
from blogrec.follows.models import Target, field_of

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
