from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.follows.models import Follow, Target, field_of
from blogrec.notifications.actions import notify, withdraw
from blogrec.notifications.models import Notification

MAX_FOLLOWS = 2000


def set_following(user: User, target: Target, following: bool) -> None:
    """Safe to repeat."""
    link: dict[str, Any] = {"user": user, field_of(target): target}
    if not following:
        Follow.objects.filter(**link).delete()
        if isinstance(target, User):
            withdraw(target.pk, user.pk, Notification.Kind.FOLLOW)
    elif target == user:
        raise ValidationError(_("You can't follow yourself."))
    elif user.follows.exclude(**link).count() >= MAX_FOLLOWS:
        raise ValidationError(_("You can follow up to %d authors and topics.") % MAX_FOLLOWS)
    elif Follow.objects.get_or_create(**link)[1] and isinstance(target, User):
        notify(target.pk, user.pk, Notification.Kind.FOLLOW)
