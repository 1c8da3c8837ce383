"""Links that let someone set an account's password. Each works once, for three days."""

import logging
from threading import Thread

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _

from blogrec.accounts.actions import replace_password
from blogrec.accounts.models import User

SECONDS_BETWEEN_MAILS = 300
_ACCOUNTS_PER_ADDRESS = 10

logger = logging.getLogger(__name__)


def can_send_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def password_link(user: User, origin: str) -> str:
    """`origin` is the site's scheme and host."""
    parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return origin + reverse("set-password", args=parts)


def link_message(user: User, origin: str) -> EmailMessage:
    """In the user's language, if they have chosen one: it may be staff who send it."""
    with translation.override(user.language or translation.get_language()):
        return _link_message(user, origin)


def _link_message(user: User, origin: str) -> EmailMessage:
    if user.has_usable_password():
        subject = _("Reset your password")
        opening = _("Someone asked to reset the password of %(name)s on %(site)s.")
    else:
        subject = _("Your account is waiting for you")
        opening = _("Your writing has moved to %(site)s, where your username is %(name)s.")
    paragraphs = [
        opening % {"name": user.username, "site": origin},
        _("Choose a password here. The link works once, for three days:"),
        password_link(user, origin),
        _("If you didn't expect this message, ignore it and nothing will change."),
    ]
    return EmailMessage(subject, "\n\n".join(paragraphs), to=[user.email])


def request_reset(email: str, origin: str) -> None:
    """Mail a link to each account with this address, without revealing whether there is one."""
    if not can_send_mail():
        raise ValidationError(_("This site sends no email. Ask its staff for a reset link."))
    for user in User.objects.filter(email__iexact=email, is_active=True)[:_ACCOUNTS_PER_ADDRESS]:
        # An imported account opens only when staff invite its owner.
        if user.has_usable_password() and not _was_just_mailed(user):
            # Waiting for the mail server would give away that the address is known.
            Thread(target=_send_or_log, args=[link_message(user, origin)]).start()


def user_of_link(uid: str) -> User | None:
    try:
        return User.objects.filter(pk=int(urlsafe_base64_decode(uid)), is_active=True).first()
    except ValueError:
        return None


def reset_password(uid: str, token: str, new_password: str) -> None:
    user = user_of_link(uid)
    if user is None or not default_token_generator.check_token(user, token):
        raise ValidationError({"token": _("This link has been used or has expired.")})
    replace_password(user, new_password)


def _was_just_mailed(user: User) -> bool:
    return not cache.add(f"reset-mail:{user.pk}", True, SECONDS_BETWEEN_MAILS)


def _send_or_log(message: EmailMessage) -> None:
    try:
        message.send()
    except (OSError, ValueError) as error:
        logger.error("Could not send a password link through %s: %s", settings.EMAIL_HOST, error)
