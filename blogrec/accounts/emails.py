"""Where the site has a mail server, an address counts only once its owner has confirmed it."""

from datetime import timedelta

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from blogrec.accounts.models import User
from blogrec.mail import outbox
from blogrec.mail.models import Mail

LINK_LIFE = timedelta(days=3)
BETWEEN_MAILS = timedelta(minutes=5)
MAILS_A_DAY = 5
_PURPOSE = Mail.Purpose.CONFIRMATION
_SALT = "confirm-email"


@transaction.atomic
def change(user: User, address: str, origin: str) -> None:
    """`origin` is the site's scheme and host. The old address counts until the new one does."""
    if address and outbox.can_send_mail():
        user.unconfirmed_email = address
        user.save(update_fields=["unconfirmed_email"])
        _mail_link(user, origin)
    else:
        user.email, user.unconfirmed_email = address, ""
        user.save(update_fields=["email", "unconfirmed_email"])


def send_again(user: User, origin: str) -> None:
    if not user.unconfirmed_email:
        raise ValidationError(_("No address is waiting to be confirmed."))
    change(user, user.unconfirmed_email, origin)


def cancel(user: User) -> None:
    user.unconfirmed_email = ""
    user.save(update_fields=["unconfirmed_email"])


def user_of_link(token: str) -> User | None:
    try:
        pk, address = signing.loads(token, salt=_SALT, max_age=LINK_LIFE)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=pk, is_active=True).first()
    return user if user and user.unconfirmed_email == address else None


def confirm(token: str) -> None:
    user = user_of_link(token)
    if user is None:
        raise ValidationError({"token": _("This link has been used or has expired.")})
    address = user.unconfirmed_email
    waiting = User.objects.filter(pk=user.pk, unconfirmed_email=address)
    waiting.update(email=address, unconfirmed_email="")


def _mail_link(user: User, origin: str) -> None:
    address = user.unconfirmed_email
    if outbox.count_recent(user.pk, _PURPOSE, BETWEEN_MAILS, to=address):
        return
    if outbox.count_recent(user.pk, _PURPOSE, timedelta(days=1)) >= MAILS_A_DAY:
        problem = _("You can have %d confirmation links a day. Try again tomorrow.") % MAILS_A_DAY
        raise ValidationError({"email": problem})
    token = signing.dumps([user.pk, address], salt=_SALT)
    with translation.override(user.language or translation.get_language()):
        paragraphs = [
            _("The account %(name)s on %(site)s gave this address as its own.")
            % {"name": user.username, "site": origin},
            _("If that is you, confirm it here within three days:"),
            origin + reverse("open-email-link", args=[token]),
            _("If you didn't expect this message, ignore it and nothing will change."),
        ]
        outbox.post(user.pk, _PURPOSE, address, _("Confirm your email address"), paragraphs)
    outbox.send_soon()
