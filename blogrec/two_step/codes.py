"""Checking a code from the app or a recovery code. Each works once, and guessing is slowed."""

import hashlib
import math
import re
import secrets
import unicodedata
from datetime import timedelta

import pyotp
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from blogrec.two_step.models import Authenticator

CODE_LENGTH = 40
RECOVERY_CODES = 10
_FREE_GUESSES = 5
_LONGEST_WAIT_MINUTES = 60
# Without the characters that look alike on paper.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


@sensitive_variables()
def spend(authenticator: Authenticator, typed: str) -> None:
    """Raises a ValidationError. Call it outside a transaction, which would undo the counting."""
    with transaction.atomic():
        now = timezone.now()
        row = Authenticator.objects.select_for_update().filter(pk=authenticator.pk).first()
        if row and row.locked_until and row.locked_until > now:
            minutes = math.ceil((row.locked_until - now).total_seconds() / 60)
            problem = _("Too many wrong codes. Try again in %d min.") % minutes
            raise ValidationError({"code": problem})
        is_right = row is not None and _take(row, _plain(typed))
        if row:
            row.failures = 0 if is_right else row.failures + 1
            if (over := row.failures - _FREE_GUESSES) >= 0:
                row.locked_until = now + timedelta(minutes=min(2**over, _LONGEST_WAIT_MINUTES))
            row.save()
    if not is_right:
        raise ValidationError({"code": _("That code is wrong, or has been used.")})


@sensitive_variables()
def replace_recovery_codes(authenticator: Authenticator) -> list[str]:
    codes = ["-".join(_letters(4) for _group in range(4)) for _code in range(RECOVERY_CODES)]
    hashes = [_hash(_plain(code)) for code in codes]
    Authenticator.objects.filter(pk=authenticator.pk).update(recovery_hashes=hashes)
    return codes


def _take(row: Authenticator, code: str) -> bool:
    if (hashed := _hash(code)) in row.recovery_hashes:
        row.recovery_hashes.remove(hashed)
        return True
    app = pyotp.TOTP(row.secret)
    current = app.timecode(timezone.now())
    # A step either way allows for slow typing and a phone's clock.
    for step in (current + 1, current, current - 1):
        if step > row.last_step and pyotp.utils.strings_equal(code, app.generate_otp(step)):
            row.last_step = step
            return True
    return False


def _plain(typed: str) -> str:
    """Apps show "123 456", and a Chinese keyboard may type full-width digits."""
    return re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed)).lower()


def _letters(count: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _letter in range(count))


def _hash(code: str) -> str:
    """A quick hash will do: a recovery code has 79 random bits."""
    return hashlib.sha256(code.encode()).hexdigest()
