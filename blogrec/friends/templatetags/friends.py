from typing import Any

from django import template

from blogrec.accounts.models import User
from blogrec.friends import queries
from blogrec.notifications.web import inbox
from recommend.friends.serving import NAMES_SHOWN

register = template.Library()

register.simple_tag(inbox.unread_count)
register.simple_tag(queries.relation)
register.filter(inbox.sentence)
register.filter(inbox.destination)


@register.simple_tag
def in_common(user: User, other: User) -> dict[str, Any]:
    shared = queries.common_friend_ids(user, [other.pk]).get(other.pk, [])
    named = User.objects.filter(pk__in=shared[:NAMES_SHOWN]).order_by("pk")
    return {"common_count": len(shared), "common_friends": named}


@register.simple_tag
def waiting_requests(user: User) -> int:
    return queries.asking(user).count()
