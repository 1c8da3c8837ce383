from typing import Any

from django.contrib.auth import logout
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.actions import delete_own_account
from blogrec.accounts.web.api.fields import PasswordField
from blogrec.accounts.web.download import data_response
from blogrec.webkit.api.base import ApiView


class AccountDeletionSerializer(serializers.Serializer[None]):
    password = PasswordField()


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
