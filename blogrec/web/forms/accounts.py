from copy import copy
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from blogrec.accounts import actions
from blogrec.accounts.models import USERNAME_LENGTH, User
from blogrec.web.forms.base import ActionForm, MultilineField

PASSWORD_LENGTH = 1024
_PASSWORD_RULES = _("At least 8 characters, not all digits, and not a common password.")
_PRIVATE = _("Private: other readers never see it.")


def _password(label: StrOrPromise, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, strip=False, max_length=PASSWORD_LENGTH, widget=widget, **options
    )


def _profile_field(name: str, **options: Any) -> Any:
    """A field with the model's own limits."""
    return User._meta.get_field(name).formfield(**options)  # type: ignore[union-attr]


def _check_repeated(form: forms.Form, name: str) -> None:
    first, second = form.cleaned_data.get(name), form.cleaned_data.get("password_again")
    if first and second and first != second:
        form.add_error("password_again", _("The two passwords differ."))


class SignInForm(AuthenticationForm):
    password = _password(_("Password"), "current-password")

    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("Wrong username or password. Both are case-sensitive."),
    }


class RegistrationForm(ActionForm[User]):
    username = UsernameField(
        label=_("Username"),
        max_length=USERNAME_LENGTH,
        help_text=_("Letters, Chinese characters, digits and @ . + - _"),
        widget=forms.TextInput({"autofocus": True}),
    )
    nickname = _profile_field("nickname", label=_("Nickname"))
    password = _password(_("Password"), "new-password", help_text=_PASSWORD_RULES)
    password_again = _password(_("Repeat the password"), "new-password")

    def clean(self) -> None:
        _check_repeated(self, "password")

    def act(self) -> User:
        values = self.cleaned_data
        return actions.register(values["username"], values["password"], nickname=values["nickname"])


class ProfileForm(ActionForm[User]):
    nickname = _profile_field(
        "nickname", label=_("Nickname"), help_text=_("Shown in place of your username.")
    )
    bio = _profile_field(
        "bio", label=_("Bio"), form_class=MultilineField, widget=forms.Textarea({"rows": 4})
    )
    website = _profile_field("website", label=_("Website"), assume_scheme="https")
    email = _profile_field("email", label=_("Email"), help_text=_PRIVATE)
    phone = _profile_field("phone", label=_("Phone"), help_text=_PRIVATE, widget=forms.TelInput)

    def act(self) -> User:
        # A copy, so that the page around a refused form still shows what is stored.
        user = copy(self.user)
        actions.update_profile(user, **self.cleaned_data)
        return user


class PasswordForm(ActionForm[User]):
    old_password = _password(_("Current password"), "current-password")
    new_password = _password(_("New password"), "new-password", help_text=_PASSWORD_RULES)
    password_again = _password(_("Repeat the password"), "new-password")

    def clean(self) -> None:
        _check_repeated(self, "new_password")

    def act(self) -> User:
        values = self.cleaned_data
        actions.change_password(self.user, values["old_password"], values["new_password"])
        return self.user
