"""A site with no staff is claimed with a link that only the one who runs it can read."""

import hashlib
import secrets
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from blogrec.accounts.actions import register
from blogrec.accounts.models import User
from blogrec.accounts.queries import has_staff
from blogrec.accounts.roles import Role, grant
from blogrec.blog.models import Site


def new_token() -> str:
    """Any earlier one stops working."""
    token = secrets.token_urlsafe(24)
    _digest_file().write_text(_digest(token))
    return token


def is_usable(token: str) -> bool:
    try:
        return (
            secrets.compare_digest(_digest_file().read_text(), _digest(token)) and not has_staff()
        )
    except FileNotFoundError:
        return False


def set_up(
    token: str, *, username: str, password: str, email: str = "", origin: str, **choices: Any
) -> User:
    """Make the owner and store the site's `choices`, or raise a ValidationError."""
    with transaction.atomic():
        # Of two who use the link at once, the second waits here and then finds staff.
        site = Site.locked()
        if not is_usable(token):
            raise ValidationError({"token": _("This set-up link no longer works.")})
        vars(site).update(choices)
        site.clean_fields()
        site.save()
        owner = register(username, password, email=email, language=site.language, origin=origin)
        grant(owner, Role.OWNER)
    _digest_file().unlink(missing_ok=True)
    return owner


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _digest_file() -> Path:
    # Backups leave out names that start so, and a restored site prints a link of its own.
    return settings.HOME / "tmp-setup-link"
