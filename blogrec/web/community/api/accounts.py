"""Password resets, addresses, avatars, downloading one's data and deleting one's account."""

from typing import Any

from django.contrib.auth import logout
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts import emails, passwords
from blogrec.accounts.actions import delete_own_account, set_avatar
from blogrec.blog.uploads import upload_image
from blogrec.core import images
from blogrec.web.api.authentication import NoAuthentication
from blogrec.web.api.base import ApiView
from blogrec.web.api.fields import PasswordField, TextField
from blogrec.web.community.addresses import origin_of
from blogrec.web.community.download import data_response


class ResetRequestSerializer(serializers.Serializer[None]):
    email = serializers.EmailField(max_length=254)


class ResetSerializer(serializers.Serializer[None]):
    uid = TextField(max_length=40, help_text="From the link: /reset/{uid}/{token}/.")
    token = TextField(max_length=100)
    new_password = PasswordField()


class EmailConfirmationSerializer(serializers.Serializer[None]):
    token = TextField(max_length=2000, help_text="From the link: /confirm-email/{token}/.")


class AccountDeletionSerializer(serializers.Serializer[None]):
    password = PasswordField()


class AvatarSerializer(serializers.Serializer[None]):
    file = serializers.FileField(write_only=True)
    avatar = serializers.CharField(read_only=True)


class AvatarView(ApiView):
    permission_classes = [IsAuthenticated]
    parser_classes = [MultiPartParser]
    serializer_class = AvatarSerializer
    write_scope = "upload"
    max_body = images.MAX_BYTES + 2**16

    @extend_schema(request={"multipart/form-data": AvatarSerializer})
    def put(self, request: Request) -> Response:
        """Set your avatar. The middle of the image is cut out as a square."""
        upload = upload_image(self.account, self.valid_input()["file"], square=images.AVATAR_SIDE)
        set_avatar(self.account, upload.url)
        return Response({"avatar": upload.url})

    def delete(self, request: Request) -> Response:
        """Go back to the initial of your name."""
        set_avatar(self.account, "")
        return Response(status=status.HTTP_204_NO_CONTENT)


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


class DataView(ApiView):
    permission_classes = [IsAuthenticated]
    write_scope = "export"

    @extend_schema(request=None, responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def post(self, request: Request) -> FileResponse:
        """Build and download a zip of all that the site holds about you."""
        return data_response(self.account)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client may accept only zip, which no renderer offers.
        return super().perform_content_negotiation(request, force=True)


class AccountDeletionView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = AccountDeletionSerializer
    # It tests a password, so it could be used to guess one.
    write_scope = "sign-in"

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Delete your account with all you wrote. This cannot be undone."""
        delete_own_account(self.account, **self.valid_input())
        logout(request)
        return Response(status=status.HTTP_204_NO_CONTENT)
