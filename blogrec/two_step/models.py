import pyotp
from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


def new_secret() -> str:
    return pyotp.random_base32()


class Authenticator(models.Model):
    """What an account shares with its authenticator app. It guards sign-in once confirmed."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user")
    )
    secret = models.CharField(max_length=64, default=new_secret, editable=False)
    confirmed_at = models.DateTimeField(_("turned on at"), null=True, editable=False)
    # Of the recovery codes that are still unused.
    recovery_hashes = models.JSONField(default=list, editable=False)
    # The 30-second step of the last accepted code. No code up to it is accepted again.
    last_step = models.BigIntegerField(default=0, editable=False)
    # In the database, since the cache's rate limits go by address and can be off.
    failures = models.PositiveIntegerField(_("wrong codes in a row"), default=0, editable=False)
    locked_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("authenticator")
        verbose_name_plural = _("authenticators")

    def __str__(self) -> str:
        return str(self.user)
