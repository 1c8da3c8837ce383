from typing import Any

from django import template

from blogrec.accounts.models import User
from blogrec.friends import queries

register = template.Library()

register.simple_tag(queries.relation)


@register.simple_tag
def in_common(user: User, other: User) -> dict[str, Any]:
    shared = queries.common_friend_ids(user, [other.pk]).get(other.pk, [])
    named = User.objects.filter(pk__in=shared[: queries.NAMES_SHOWN]).order_by("pk")
    return {"common_count": len(shared), "common_friends": named}


@register.simple_tag
def waiting_requests(user: User) -> int:
    return queries.asking(user).count()
