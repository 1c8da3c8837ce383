from typing import Any

from django.contrib.auth import update_session_auth_hash
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.web.api.fields import PasswordField
from blogrec.two_step import actions
from blogrec.two_step.codes import CODE_LENGTH
from blogrec.two_step.queries import authenticator_of, setup_uri
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import TextField


class TwoStepSerializer(serializers.Serializer[Any]):
    is_on = serializers.BooleanField()
    recovery_codes_left = serializers.IntegerField()


class TwoStepSecretSerializer(serializers.Serializer[Any]):
    secret = serializers.CharField(help_text="In base 32.")
    uri = serializers.CharField(help_text="`otpauth://`, for a QR code.")


class TwoStepProofSerializer(serializers.Serializer[None]):
    password = PasswordField()
    code = TextField(max_length=CODE_LENGTH, help_text="From the app, or a recovery code.")


class RecoveryCodesSerializer(serializers.Serializer[Any]):
    recovery_codes = serializers.ListField(child=serializers.CharField(), help_text="Shown once.")


@method_decorator(never_cache, "dispatch")
class SecretView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = TwoStepProofSerializer
    write_scope = "sign-in"


class TwoStepView(SecretView):
    @extend_schema(responses=TwoStepSerializer)
    def get(self, request: Request) -> Response:
        """Whether signing in to your account takes a code."""
        found = authenticator_of(self.account)
        left = len(found.recovery_hashes) if found else 0
        return Response({"is_on": bool(found), "recovery_codes_left": left})

    @extend_schema(request=None, responses=TwoStepSecretSerializer)
    def post(self, request: Request) -> Response:
        """For staff: get a new secret for an authenticator app. Confirm it at `on/`."""
        begun = actions.begin(self.account)
        return Response({"secret": begun.secret, "uri": setup_uri(begun)})


class TurnOnView(SecretView):
    @extend_schema(responses=RecoveryCodesSerializer)
    def post(self, request: Request) -> Response:
        """Turn two-step sign-in on. This revokes your token and ends your other sessions."""
        recovery_codes = actions.turn_on(self.account, **self.valid_input())
        if request.auth is None:
            update_session_auth_hash(request, self.account)
        return Response({"recovery_codes": recovery_codes})


class TurnOffView(SecretView):
    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Go back to signing in with the password alone."""
        actions.turn_off(self.account, **self.valid_input())
        return Response(status=status.HTTP_204_NO_CONTENT)


class RecoveryCodesView(SecretView):
    @extend_schema(responses=RecoveryCodesSerializer)
    def post(self, request: Request) -> Response:
        """Replace all your recovery codes."""
        recovery_codes = actions.renew_recovery_codes(self.account, **self.valid_input())
        return Response({"recovery_codes": recovery_codes})
