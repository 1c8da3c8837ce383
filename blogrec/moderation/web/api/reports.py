from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.models import USERNAME_LENGTH
from blogrec.accounts.queries import meant_username
from blogrec.moderation.actions import report
from blogrec.moderation.models import NOTE_LENGTH, Report
from blogrec.moderation.queries import reportable
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import TextField

_LOOKUPS = {"post": "pk", "comment": "pk", "account": "username"}


class NewReportSerializer(serializers.Serializer[Report]):
    post = serializers.IntegerField(required=False)
    comment = serializers.IntegerField(required=False)
    account = TextField(required=False, max_length=USERNAME_LENGTH, help_text="A username.")
    reason = serializers.ChoiceField(Report.Reason.choices)
    note = TextField(required=False, allow_blank=True, max_length=NOTE_LENGTH)

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if len(values.keys() & _LOOKUPS) != 1:
            raise serializers.ValidationError(_("Give one of post, comment and account."))
        return values


class ReportView(ApiView):
    serializer_class = NewReportSerializer
    write_scope = "report"

    @extend_schema(responses={204: None, 404: None})
    def post(self, request: Request) -> Response:
        """Report one post, comment or account to the moderators."""
        values = self.valid_input()
        (kind,) = values.keys() & _LOOKUPS
        if kind == "account":
            values[kind] = meant_username(values[kind])
        lookup = {_LOOKUPS[kind]: values.pop(kind)}
        report(self.account, get_object_or_404(reportable(self.account, kind), **lookup), **values)
        return Response(status=status.HTTP_204_NO_CONTENT)
