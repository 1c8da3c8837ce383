"""A role is a name for a set of rights. The rights are stored, and the role is read from them."""

from typing import Any

from django.contrib.auth.models import Permission
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils.translation import gettext_lazy, pgettext_lazy

from blogrec.accounts.models import User


class Role(models.TextChoices):
    READER = "reader", pgettext_lazy("role", "Reader")
    AUTHOR = "author", pgettext_lazy("role", "Author")
    EDITOR = "editor", pgettext_lazy("role", "Editor")
    MODERATOR = "moderator", pgettext_lazy("role", "Moderator")
    OWNER = "owner", pgettext_lazy("role", "Owner")
    # Any other rights, as the admin site can give them.
    CUSTOM = "custom", pgettext_lazy("role", "Custom")


CHOOSABLE_ROLES = [choice for choice in Role.choices if choice[0] != Role.CUSTOM]
OWNER_NEEDED = gettext_lazy("The site needs an owner. Appoint another one first.")
_OWNER = Q(is_staff=True, is_superuser=True)


def _moderating() -> QuerySet[Permission]:
    return Permission.objects.filter(content_type__app_label="moderation", codename="moderate")


def with_roles(users: QuerySet[User]) -> QuerySet[Any]:
    """Each with its `role`."""
    granted = User.user_permissions.through.objects.filter(user=OuterRef("pk"))
    moderates = Q(Exists(granted.filter(permission__in=_moderating())))
    has_more = Q(Exists(granted.exclude(permission__in=_moderating()))) | Q(is_superuser=True)
    has_more |= Q(Exists(User.groups.through.objects.filter(user=OuterRef("pk"))))
    first_that_fits = [
        (_OWNER, Role.OWNER),
        (has_more, Role.CUSTOM),
        (Q(is_staff=True, is_editor=False) & moderates, Role.MODERATOR),
        (moderates, Role.CUSTOM),
        (Q(is_staff=True, is_editor=True), Role.EDITOR),
        (Q(is_staff=True), Role.CUSTOM),
        (Q(is_author=True), Role.AUTHOR),
    ]
    cases = [When(rule, Value(role.value)) for rule, role in first_that_fits]
    return users.annotate(role=Case(*cases, default=Value(Role.READER.value)))


def role_of(user: User) -> Role:
    return Role(with_roles(User.objects.filter(pk=user.pk)).values_list("role", flat=True).get())


def grant(user: User, role: Role) -> None:
    """Replace all the account's rights with the role's. Call it in a transaction."""
    if role != Role.OWNER:
        check_not_last_owner(user)
    user.is_author, user.is_editor = role != Role.READER, role == Role.EDITOR
    user.is_staff, user.is_superuser = role not in (Role.READER, Role.AUTHOR), role == Role.OWNER
    user.save(update_fields=["is_author", "is_editor", "is_staff", "is_superuser"])
    user.groups.clear()
    user.user_permissions.set(_moderating() if role == Role.MODERATOR else [])


def owners() -> QuerySet[User]:
    return User.objects.filter(_OWNER, is_active=True)


def check_not_last_owner(user: User) -> None:
    """Call it in a transaction: the lock keeps two owners from demoting each other at once."""
    known = list(owners().values_list("pk", flat=True))
    # By id, or MySQL would lock every account that it looked at.
    locked = owners().filter(pk__in=known).select_for_update().order_by("pk")
    if list(locked.values_list("pk", flat=True)) == [user.pk]:
        raise ValidationError(OWNER_NEEDED)
