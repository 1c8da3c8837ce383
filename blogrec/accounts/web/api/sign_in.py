"""Registration, and signing in and out by token or session."""

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import update_last_login
from django.middleware.csrf import get_token
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import AllowAny, BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts import actions
from blogrec.accounts.models import USERNAME_LENGTH, User
from blogrec.accounts.web.api.fields import PasswordField
from blogrec.accounts.web.api.me import AccountSerializer
from blogrec.accounts.web.forms import SignInForm
from blogrec.behavior.actions import adopt_guest_events
from blogrec.moderation import registration
from blogrec.two_step import codes
from blogrec.two_step.gate import CodeNeeded
from blogrec.webkit.api.authentication import NoAuthentication
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import STRICT_FIELD_MAPPING, LanguageField, TextField
from blogrec.webkit.guards import origin_of


class RegistrationSerializer(serializers.ModelSerializer[User]):
    serializer_field_mapping = STRICT_FIELD_MAPPING
    username = TextField(max_length=USERNAME_LENGTH, help_text="Letters, digits and @.+-_ only.")
    password = PasswordField()
    invitation = TextField(
        required=False, max_length=100, help_text="The code, if registration is by invitation."
    )
    language = LanguageField(help_text="Of pages and mail. By default, `Accept-Language`.")

    class Meta:
        model = User
        fields = ["username", "password", "nickname", "email", "invitation", "language"]


class CredentialsSerializer(serializers.Serializer[User]):
    username = TextField(max_length=USERNAME_LENGTH)
    password = PasswordField()
    code = TextField(
        required=False,
        allow_blank=True,
        max_length=codes.CODE_LENGTH,
        help_text="With two-step sign-in: the app's code, or a recovery code.",
    )


class TokenSerializer(serializers.Serializer[dict[str, str]]):
    token = serializers.CharField(help_text="Send as `Authorization: Token <token>`.")


class SessionSerializer(serializers.Serializer[dict[str, str]]):
    csrf_token = serializers.CharField(help_text="Send in `X-CSRFToken` with every write.")


class RegisterView(ApiView):
    authentication_classes = [NoAuthentication]
    permission_classes = [AllowAny]
    serializer_class = RegistrationSerializer
    write_scope = "register"

    @extend_schema(responses={201: AccountSerializer})
    def post(self, request: Request) -> Response:
        """Create an account. Sign in next, by token or session."""
        # A client that names no language has none in use, and its user's browser decides.
        is_named = (
            "Accept-Language" in request.headers or settings.LANGUAGE_COOKIE_NAME in request.COOKIES
        )
        in_use = {"language": request.LANGUAGE_CODE} if is_named else {}
        user = registration.register(**in_use | self.valid_input(), origin=origin_of(request))
        account = AccountSerializer(user, context=self.get_serializer_context())
        return Response(account.data, status.HTTP_201_CREATED)


class SignInView(ApiView):
    """POST signs in whoever has the password; DELETE signs the caller out."""

    serializer_class = CredentialsSerializer

    @property
    def is_signing_in(self) -> bool:
        return self.request is not None and self.request.method == "POST"

    @property
    def write_scope(self) -> str:  # type: ignore[override]
        return "sign-in" if self.is_signing_in else "write"

    def get_authenticators(self) -> list[BaseAuthentication]:
        return [NoAuthentication()] if self.is_signing_in else super().get_authenticators()

    def get_permissions(self) -> list[BasePermission]:
        return [IsAuthenticated() if self.request.method == "DELETE" else AllowAny()]

    def admit(self) -> User:
        """Check the password as the sign-in page does, and hand over the guest's likes."""
        guest_session = self.reader.session
        given = self.valid_input()
        form = SignInForm(self.request, given)
        try:
            if not form.is_valid():
                raise serializers.ValidationError(
                    [str(message) for messages in form.errors.values() for message in messages]
                )
        except CodeNeeded as needed:
            if not given.get("code"):
                problem = _("This account also needs a verification code.")
                raise serializers.ValidationError({"code": [problem]}) from None
            codes.spend(needed.authenticator, given["code"])
        user = form.get_user()
        if guest_session is not None:
            adopt_guest_events(guest_session, user)
        return user


class TokenView(SignInView):
    @extend_schema(responses=TokenSerializer)
    def post(self, request: Request) -> Response:
        """Get your token. It lasts until you revoke it or change your password."""
        user = self.admit()
        update_last_login(User, user)
        return Response({"token": actions.issue_token(user)})

    def delete(self, request: Request) -> Response:
        """Revoke your token."""
        actions.revoke_token(self.account)
        return Response(status=status.HTTP_204_NO_CONTENT)


class SessionView(SignInView):
    @extend_schema(responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        """Sign in with the session cookie that the pages use."""
        auth.login(request._request, self.admit())
        return Response({"csrf_token": get_token(request._request)})

    def delete(self, request: Request) -> Response:
        """Sign out of the session."""
        auth.logout(request._request)
        return Response(status=status.HTTP_204_NO_CONTENT)
