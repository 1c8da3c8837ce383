from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blogrec.accounts.models import User
from blogrec.accounts.web.forms import password_field
from blogrec.two_step import actions, codes
from blogrec.two_step.models import Authenticator
from blogrec.webkit.forms import ActionForm

_EITHER = _("The six digits in your authenticator app, or one of your recovery codes.")


def _code_field(help_text: Any, **attributes: Any) -> forms.CharField:
    as_typed = {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}
    return forms.CharField(
        label=_("Verification code"),
        max_length=codes.CODE_LENGTH,
        help_text=help_text,
        widget=forms.TextInput(as_typed | attributes),
    )


class CodeForm(ActionForm[User]):
    code = _code_field(_EITHER, autofocus=True)

    def __init__(self, data: Any, *, authenticator: Authenticator) -> None:
        super().__init__(data)
        self.authenticator = authenticator

    def act(self) -> User:
        codes.spend(self.authenticator, self.cleaned_data["code"])
        return self.authenticator.user


class TurnOnForm(ActionForm[list[str]]):
    code = _code_field(_("The six digits that the app now shows."), inputmode="numeric")
    password = password_field(_("Password"), "current-password")

    def act(self) -> list[str]:
        return actions.turn_on(self.user, **self.cleaned_data)


class ChangeForm(ActionForm[list[str]]):
    """Gives the new recovery codes, which are none if it was turned off."""

    password = password_field(_("Password"), "current-password")
    code = _code_field(_EITHER)

    def act(self) -> list[str]:
        if "turn_off" not in self.data:
            return actions.renew_recovery_codes(self.user, **self.cleaned_data)
        actions.turn_off(self.user, **self.cleaned_data)
        return []
