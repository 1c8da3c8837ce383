from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework.authtoken.models import Token

from blogrec.accounts import emails, roles
from blogrec.accounts.models import User
from blogrec.core.goals import Goal, reach

PROFILE_FIELDS = ["nickname", "bio", "website", "email", "phone", "language", "suggestion_language"]
CURRENT_PASSWORD_HELP = gettext_lazy("Needed only to change your email.")

# Sent before an account is deleted, for apps to remove what would take one transaction too long.
leaving = Signal()


def register(
    username: str,
    password: str,
    *,
    origin: str,
    nickname: str = "",
    email: str = "",
    language: str = "",
) -> User:
    """Create an account, or raise a ValidationError keyed by field."""
    user = User(
        username=User.normalize_username(username),
        nickname=nickname,
        email=email,
        language=language,
    )
    user.full_clean(exclude=["password"])
    try:
        UnicodeUsernameValidator()(user.username)
    except ValidationError as error:
        raise ValidationError({"username": error}) from None
    taken = ValidationError({"username": _("A user with that username already exists.")})
    if User.objects.filter(username__iexact=user.username).exists():
        raise taken
    _set_password(user, password, field="password")
    try:
        with transaction.atomic():
            address, user.email = user.email, ""
            user.save()
            emails.change(user, address, origin)
    except IntegrityError:
        raise taken from None
    reach(Goal.registration)
    return user


def update_profile(user: User, *, origin: str, current_password: str = "", **changes: str) -> None:
    """Change any of PROFILE_FIELDS. The email takes the password, as reset links go there."""
    old_email = user.email
    fields = [name for name in PROFILE_FIELDS if name in changes]
    for name in fields:
        setattr(user, name, changes[name])
    user.clean_fields(exclude=["password"])
    address, user.email = user.email, old_email
    if address != old_email and user.has_usable_password():
        if not current_password:
            raise ValidationError(
                {"current_password": _("Enter your current password to change your email.")}
            )
        check_password(user, current_password, field="current_password")
    with transaction.atomic():
        user.save(update_fields=[name for name in fields if name != "email"])
        if address != old_email:
            emails.change(user, address, origin)


def set_avatar(user: User, url: str) -> None:
    """`url` is a stored image's, or empty for none."""
    user.avatar = url
    user.save(update_fields=["avatar"])


def set_language(user: User, language: str) -> None:
    user.language = language
    user.save(update_fields=["language"])


def change_password(user: User, old_password: str, new_password: str) -> None:
    check_password(user, old_password, field="old_password")
    replace_password(user, new_password)


def replace_password(user: User, new_password: str) -> None:
    """Ends the user's sessions, and revokes the API token and every password link."""
    _set_password(user, new_password, field="new_password")
    with transaction.atomic():
        user.save(update_fields=["password"])
        revoke_token(user)
        if user.email:
            # It may have been entered by whoever knew the old password.
            emails.cancel(user)


def delete_own_account(user: User, password: str) -> None:
    """Everything the user wrote and did goes with the account."""
    check_password(user, password, field="password")
    if user.is_superuser and not roles.owners().exclude(pk=user.pk).exists():
        raise ValidationError(_("You are the only administrator. Appoint another one first."))
    delete_account(user)


def delete_account(user: User) -> None:
    """Hide it at once, then erase it in short transactions. Call it outside of one."""
    user.is_active = False
    user.save(update_fields=["is_active"])
    leaving.send(User, instance=user)
    user.delete()


def issue_token(user: User) -> str:
    return Token.objects.get_or_create(user=user)[0].key


def revoke_token(user: User) -> None:
    Token.objects.filter(user=user).delete()


def check_password(user: User, password: str, field: str) -> None:
    if not user.check_password(password):
        raise ValidationError({field: _("That is not your current password.")})


def _set_password(user: User, password: str, field: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise ValidationError({field: error}) from None
    user.set_password(password)
