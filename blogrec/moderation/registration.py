"""Who may register: everyone, the invited, or nobody."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from blogrec.accounts import actions
from blogrec.accounts.models import User
from blogrec.blog.site import Site
from blogrec.moderation import log
from blogrec.moderation.models import Action, Invitation

Mode = Site.Registration


def current_mode() -> str:
    return Site.current().registration


@transaction.atomic
def set_mode(moderator: User, mode: str) -> None:
    site = Site.current()
    if site.registration != mode:
        site.registration = Mode(mode)
        site.save()
        log.record(moderator, Action.REGISTRATION, subject=mode)


def is_usable(code: str) -> bool:
    return Invitation.objects.usable().filter(code=code).exists()


def register(username: str, password: str, *, invitation: str = "", **profile: str) -> User:
    """Like `accounts.actions.register`, for those whom the site lets in."""
    if (mode := current_mode()) == Mode.CLOSED:
        raise PermissionDenied(_("Registration is closed."))
    if mode == Mode.OPEN:
        return actions.register(username, password, **profile)
    invitations = Invitation.objects.filter(code=invitation)
    with transaction.atomic():
        # Of two people racing with one code, only one updates the row.
        if not invitations.usable().update(used_at=timezone.now()):
            raise ValidationError({"invitation": _("This invitation is unknown, used or expired.")})
        user = actions.register(username, password, **profile)
        invitations.update(used_by=user)
    return user


@transaction.atomic
def invite(moderator: User, note: str = "") -> Invitation:
    invitation = Invitation.objects.create(created_by=moderator, note=note)
    log.record(moderator, Action.INVITE, subject=str(invitation))
    return invitation


@transaction.atomic
def revoke(moderator: User, invitation: Invitation) -> None:
    if Invitation.objects.filter(pk=invitation.pk, used_at=None).delete()[0]:
        log.record(moderator, Action.REVOKE, subject=str(invitation))
