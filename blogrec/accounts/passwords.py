"""Links that let someone set an account's password. Each works once, for three days."""

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _

from blogrec.accounts.actions import replace_password
from blogrec.accounts.emails import BETWEEN_MAILS
from blogrec.accounts.models import User
from blogrec.mail import outbox
from blogrec.mail.models import Mail


def password_link(user: User, origin: str) -> str:
    """`origin` is the site's scheme and host."""
    parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return origin + reverse("set-password", args=parts)


def mail_link(user: User, origin: str) -> Mail:
    """In the user's language, if they have chosen one: it may be staff who send it."""
    with translation.override(user.language or translation.get_language()):
        return outbox.post(user.pk, Mail.Purpose.PASSWORD, user.email, *_wording(user, origin))


def _wording(user: User, origin: str) -> tuple[str, list[str]]:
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
    return subject, paragraphs


def request_reset(email: str, origin: str) -> None:
    """Mail a link to each account with this address, without revealing whether there is one."""
    if not outbox.can_send_mail():
        raise ValidationError(_("This site sends no email. Ask its staff for a reset link."))
    for user in User.objects.filter(email__iexact=email, is_active=True):
        with transaction.atomic():
            # Of two requests at once, the second must see the first one's mail.
            User.objects.select_for_update().filter(pk=user.pk).exists()
            is_recent = outbox.count_recent(user.pk, Mail.Purpose.PASSWORD, BETWEEN_MAILS)
            # An imported account opens only when staff invite its owner.
            if user.has_usable_password() and not is_recent:
                mail_link(user, origin)
    outbox.send_soon()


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
