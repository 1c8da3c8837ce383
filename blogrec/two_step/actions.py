from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from blogrec.accounts.actions import check_password, revoke_token
from blogrec.accounts.models import User
from blogrec.two_step import codes
from blogrec.two_step.models import Authenticator
from blogrec.two_step.queries import authenticator_of


@transaction.atomic
def begin(user: User) -> Authenticator:
    """A new secret, which guards nothing until `turn_on`."""
    if not user.is_staff:
        raise PermissionDenied
    Authenticator.objects.filter(user=user, confirmed_at=None).delete()
    authenticator, is_new = Authenticator.objects.get_or_create(user=user)
    if not is_new:
        raise ValidationError(_("Two-step sign-in is on."))
    return authenticator


@sensitive_variables()
def turn_on(user: User, password: str, code: str) -> list[str]:
    """Gives the recovery codes. Sessions and the token, which took only a password, end."""
    begun = Authenticator.objects.filter(user=user, confirmed_at=None)
    if not (authenticator := begun.first()):
        raise ValidationError(_("Begin the set-up again."))
    check_password(user, password, field="password")
    codes.spend(authenticator, code)
    # Sessions are tied to the password's hash, which a new salt changes.
    user.set_password(password)
    with transaction.atomic():
        if not begun.filter(pk=authenticator.pk).update(confirmed_at=timezone.now()):
            raise ValidationError(_("Begin the set-up again."))
        user.save(update_fields=["password"])
        revoke_token(user)
        return codes.replace_recovery_codes(authenticator)


@sensitive_variables()
def renew_recovery_codes(user: User, password: str, code: str) -> list[str]:
    return codes.replace_recovery_codes(_proven(user, password, code))


@sensitive_variables()
def turn_off(user: User, password: str, code: str) -> None:
    _proven(user, password, code).delete()


def _proven(user: User, password: str, code: str) -> Authenticator:
    if not (authenticator := authenticator_of(user)):
        raise ValidationError(_("Two-step sign-in is off."))
    check_password(user, password, field="password")
    codes.spend(authenticator, code)
    return authenticator
