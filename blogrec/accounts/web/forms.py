from copy import copy
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from blogrec.accounts import actions, passwords
from blogrec.accounts.actions import delete_own_account, replace_password
from blogrec.accounts.models import USERNAME_LENGTH, User
from blogrec.accounts.queries import meant_username
from blogrec.blog.uploads import upload_image
from blogrec.core.fields import MultilineField
from blogrec.core.images import AVATAR_SIDE
from blogrec.moderation import registration
from blogrec.two_step.gate import GuardedSignInForm
from blogrec.webkit.forms import ActionForm
from blogrec.webkit.guards import origin_of

PASSWORD_LENGTH = 1024
PASSWORD_RULES = _("At least 8 characters, not all digits, and not a common password.")
_PRIVATE = _("Private: other readers never see it.")
_FOR_RESETS = _("Private, and used only to reset your password.")


def password_field(label: StrOrPromise, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, strip=False, max_length=PASSWORD_LENGTH, widget=widget, **options
    )


def _profile_field(name: str, **options: Any) -> Any:
    """A field with the model's own limits."""
    return User._meta.get_field(name).formfield(**options)  # type: ignore[union-attr]


def check_repeated(form: forms.Form, name: str) -> None:
    first, second = form.cleaned_data.get(name), form.cleaned_data.get("password_again")
    if first and second and first != second:
        form.add_error("password_again", _("The two passwords differ."))


class SignInForm(GuardedSignInForm):
    password = password_field(_("Password"), "current-password")

    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("Wrong username or password."),
    }

    def clean_username(self) -> str:
        return meant_username(self.cleaned_data["username"])

    def get_invalid_login_error(self) -> forms.ValidationError:
        # Only someone who knows the password learns of the suspension.
        user = User.objects.filter(username=self.cleaned_data["username"], is_active=False).first()
        if user and user.check_password(self.cleaned_data["password"]):
            return forms.ValidationError(_("This account is suspended."), "inactive")
        return super().get_invalid_login_error()


class RegistrationForm(ActionForm[User]):
    invitation = forms.CharField(label=_("Invitation code"), max_length=100)
    username = UsernameField(
        label=_("Username"),
        max_length=USERNAME_LENGTH,
        help_text=_("Letters, Chinese characters, digits and @ . + - _"),
        widget=forms.TextInput({"autofocus": True}),
    )
    nickname = _profile_field("nickname", label=_("Nickname"))
    email = _profile_field("email", label=_("Email"), help_text=_FOR_RESETS)
    password = password_field(_("Password"), "new-password", help_text=PASSWORD_RULES)
    password_again = password_field(_("Repeat the password"), "new-password")

    def __init__(self, *args: Any, by_invitation: bool, **options: Any):
        super().__init__(*args, **options)
        if not by_invitation:
            del self.fields["invitation"]

    def clean(self) -> None:
        check_repeated(self, "password")

    def act(self) -> User:
        del self.cleaned_data["password_again"]
        return registration.register(
            **self.cleaned_data, language=self.request.LANGUAGE_CODE, origin=origin_of(self.request)
        )


class ProfileForm(ActionForm[User]):
    nickname = _profile_field(
        "nickname", label=_("Nickname"), help_text=_("Shown in place of your username.")
    )
    bio = _profile_field(
        "bio", label=_("Bio"), form_class=MultilineField, widget=forms.Textarea({"rows": 4})
    )
    website = _profile_field("website", label=_("Website"), assume_scheme="https")
    email = _profile_field("email", label=_("Email"), help_text=_FOR_RESETS)
    current_password = password_field(
        _("Current password"),
        "current-password",
        required=False,
        help_text=actions.CURRENT_PASSWORD_HELP,
    )
    phone = _profile_field("phone", label=_("Phone"), help_text=_PRIVATE, widget=forms.TelInput)
    language = _profile_field(
        "language", label=_("Interface language"), help_text=_("On every device, and in mail.")
    )
    suggestion_language = _profile_field("suggestion_language", label=_("Language of suggestions"))
    avatar = forms.FileField(
        label=_("Avatar"), required=False, widget=forms.FileInput({"accept": "image/*"})
    )

    def submit(self) -> User | None:
        saved = super().submit()
        # A page can't hand a file back to its field.
        if not saved and "avatar" in self.files and not self.has_error("avatar"):
            self.add_error("avatar", _("The picture was not saved. Choose it again."))
        return saved

    def act(self) -> User:
        # A copy, so that the page around a refused form still shows what is stored.
        user = copy(self.user)
        avatar = self._store_avatar()
        sent = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        actions.update_profile(user, **sent, origin=origin_of(self.request))
        if avatar or "remove_avatar" in self.data:
            actions.set_avatar(user, avatar)
        return user

    def _store_avatar(self) -> str:
        file = self.cleaned_data["avatar"]
        try:
            return upload_image(self.user, file, square=AVATAR_SIDE).url if file else ""
        except forms.ValidationError as error:
            raise forms.ValidationError({"avatar": error}) from None


class PasswordForm(ActionForm[User]):
    old_password = password_field(_("Current password"), "current-password")
    new_password = password_field(_("New password"), "new-password", help_text=PASSWORD_RULES)
    password_again = password_field(_("Repeat the password"), "new-password")

    def clean(self) -> None:
        check_repeated(self, "new_password")

    def act(self) -> User:
        values = self.cleaned_data
        actions.change_password(self.user, values["old_password"], values["new_password"])
        return self.user


class ResetRequestForm(ActionForm[bool]):
    email = forms.EmailField(
        label=_("Email"), widget=forms.EmailInput({"autocomplete": "email", "autofocus": True})
    )

    def act(self) -> bool:
        passwords.request_reset(self.cleaned_data["email"], origin_of(self.request))
        return True


class NewPasswordForm(ActionForm[User]):
    new_password = password_field(_("New password"), "new-password", help_text=PASSWORD_RULES)
    password_again = password_field(_("Repeat the password"), "new-password")

    def __init__(self, *args: Any, account: User, **options: Any):
        super().__init__(*args, **options)
        self.account = account

    def clean(self) -> None:
        check_repeated(self, "new_password")

    def act(self) -> User:
        replace_password(self.account, self.cleaned_data["new_password"])
        return self.account


class AccountDeletionForm(ActionForm[bool]):
    password = password_field(_("Current password"), "current-password")

    def act(self) -> bool:
        delete_own_account(self.user, self.cleaned_data["password"])
        return True
