from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.blog.models import Category, Tag
from blogrec.follows.models import Follow, Target

MAX_FOLLOWS = 2000
_FIELDS = {User: "author", Tag: "tag", Category: "category"}


def set_following(user: User, target: Target, following: bool) -> None:
    """Safe to repeat."""
    link = {"user": user, _FIELDS[target.__class__]: target}
    if not following:
        Follow.objects.filter(**link).delete()
    elif target == user:
        raise ValidationError(_("You can't follow yourself."))
    elif user.follows.count() >= MAX_FOLLOWS:
        raise ValidationError(_("You can follow up to %d authors and topics.") % MAX_FOLLOWS)
    else:
        Follow.objects.get_or_create(**link)
