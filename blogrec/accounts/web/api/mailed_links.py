"""Password resets, addresses, avatars, downloading one's data and deleting one's account."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts import emails, passwords
from blogrec.accounts.web.api.fields import PasswordField
from blogrec.webkit.api.authentication import NoAuthentication
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import TextField
from blogrec.webkit.guards import origin_of


class ResetRequestSerializer(serializers.Serializer[None]):
    email = serializers.EmailField(max_length=254)


class ResetSerializer(serializers.Serializer[None]):
    uid = TextField(max_length=40, help_text="From the link: /reset/{uid}/{token}/.")
    token = TextField(max_length=100)
    new_password = PasswordField()


class EmailConfirmationSerializer(serializers.Serializer[None]):
    token = TextField(max_length=2000, help_text="From the link: /confirm-email/{token}/.")


class ResetRequestView(ApiView):
    authentication_classes = [NoAuthentication]
    permission_classes = [AllowAny]
    serializer_class = ResetRequestSerializer
    write_scope = "reset"

    @extend_schema(responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail a password link. The answer is the same whether or not the address is known."""
        passwords.request_reset(self.valid_input()["email"], origin_of(request))
        return Response(status=status.HTTP_202_ACCEPTED)


class ResetView(ApiView):
    authentication_classes = [NoAuthentication]
    permission_classes = [AllowAny]
    serializer_class = ResetSerializer
    write_scope = "sign-in"

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Set a password with a link's two parts. This ends all sessions and revokes the token."""
        passwords.reset_password(**self.valid_input())
        return Response(status=status.HTTP_204_NO_CONTENT)


class EmailConfirmationView(ApiView):
    authentication_classes = [NoAuthentication]
    permission_classes = [AllowAny]
    serializer_class = EmailConfirmationSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Make an account's `unconfirmed_email` its `email`."""
        emails.confirm(**self.valid_input())
        return Response(status=status.HTTP_204_NO_CONTENT)


class UnconfirmedEmailView(ApiView):
    permission_classes = [IsAuthenticated]

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail the link for your `unconfirmed_email` again."""
        emails.send_again(self.account, origin_of(request))
        return Response(status=status.HTTP_202_ACCEPTED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Drop your `unconfirmed_email`."""
        emails.cancel(self.account)
        return Response(status=status.HTTP_204_NO_CONTENT)
