from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.subscriptions import actions, files, queries
from blogrec.subscriptions.models import EMAIL_LENGTH, KINDS, Subscriber
from blogrec.subscriptions.web.owner import PERMISSION
from blogrec.subscriptions.web.views import require_mail_server
from blogrec.webkit.api.base import ApiView, staff_with
from blogrec.webkit.api.fields import FlagField, TextField
from blogrec.webkit.downloads import csv_download
from blogrec.webkit.guards import origin_of


class SubscribeSerializer(serializers.Serializer[None]):
    email = serializers.EmailField(max_length=EMAIL_LENGTH)


class MailedTokenSerializer(serializers.Serializer[None]):
    token = TextField(max_length=200)


class MailChoicesSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {kind: FlagField(required=False) for kind, _label in KINDS}


class SubscriberSerializer(serializers.ModelSerializer[Subscriber]):
    is_subscribed = serializers.BooleanField()
    language = serializers.CharField()
    source = serializers.CharField(help_text="form or import.")  # type: ignore[assignment]

    class Meta:
        model = Subscriber
        fields = [
            *["id", "email", "user", "is_subscribed", "language", "source"],
            *["created_at", "left_at", "last_digest_at", "next_digest_at", "error"],
        ]


class DigestWeekSerializer(serializers.Serializer[Any]):
    start = serializers.DateField()
    sent = serializers.IntegerField()
    clicked = serializers.IntegerField(help_text="Digests of which a link was opened.")
    unsubscribed = serializers.IntegerField()


class DigestReportSerializer(serializers.Serializer[Any]):
    subscribed = serializers.IntegerField()
    unsubscribed = serializers.IntegerField()
    failing = serializers.IntegerField()
    weeks = DigestWeekSerializer(many=True)


class SubscriberFileSerializer(serializers.Serializer[None]):
    file = serializers.FileField()


class SubscribersImportedSerializer(serializers.Serializer[None]):
    added = serializers.IntegerField()
    already_subscribed = serializers.IntegerField()
    unsubscribed = serializers.IntegerField()


class SubscribeView(ApiView):
    permission_classes = [AllowAny]
    serializer_class = SubscribeSerializer
    write_scope = "subscribe"

    @extend_schema(responses={202: None, 404: None})
    def post(self, request: Request) -> Response:
        """Mail a link that confirms. The answer is the same for every address."""
        require_mail_server()
        actions.request_subscription(self.valid_input()["email"], origin_of(request))
        return Response(status=status.HTTP_202_ACCEPTED)


class ConfirmView(ApiView):
    permission_classes = [AllowAny]
    serializer_class = MailedTokenSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Subscribe, with the token of the mailed link."""
        actions.confirm_subscription(self.valid_input()["token"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class UnsubscribeView(ConfirmView):
    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Stop one kind of mail, with the token of its unsubscribe link."""
        actions.unsubscribe(self.valid_input()["token"])
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(responses={200: MailChoicesSerializer, 404: None})
class MailChoicesView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = MailChoicesSerializer

    def get(self, request: Request) -> Response:
        """Whether you get the digest, and each kind of notification, by mail."""
        require_mail_server()
        return Response(queries.choices_of(self.account))

    def patch(self, request: Request) -> Response:
        """Kinds that are left out stay as they are."""
        require_mail_server()
        actions.choose_mail(self.account, self.valid_input(partial=True))
        return self.get(request)


class OwnerView(ApiView):
    permission_classes = [staff_with(PERMISSION)]
    serializer_class: Any = SubscriberSerializer
    queryset = Subscriber.objects.all()


class SubscribersView(mixins.ListModelMixin, OwnerView):
    @extend_schema(parameters=[OpenApiParameter("q", description="Part of an address.")])
    def get(self, request: Request) -> Response:
        """Newest first, with those who have left."""
        return self.list(request)

    def get_queryset(self) -> QuerySet[Subscriber]:
        return queries.subscribers(self.request.GET.get("q", "").replace("\0", ""))


class SubscriberView(mixins.DestroyModelMixin, OwnerView):
    lookup_field = "id"

    def delete(self, request: Request, id: int) -> Response:
        """Erase the address. No import brings it back."""
        return self.destroy(request)


class ReportView(OwnerView):
    serializer_class = DigestReportSerializer

    def get(self, request: Request) -> Response:
        """Totals, and the last weeks' sends, clicks and unsubscribes."""
        return Response(self.get_serializer(queries.report()).data)


class ExportView(OwnerView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """Everyone, as CSV."""
        return csv_download("subscribers", files.HEADER, files.export_rows())


class ImportView(OwnerView):
    serializer_class = SubscriberFileSerializer
    parser_classes = [MultiPartParser]
    write_scope = "upload"
    max_body = files.MAX_BYTES + 2**16

    @extend_schema(
        request={"multipart/form-data": SubscriberFileSerializer},
        responses=SubscribersImportedSerializer,
    )
    def post(self, request: Request) -> Response:
        """Add the subscribers of a CSV file, except those who have left."""
        return Response(files.import_subscribers(self.valid_input()["file"])._asdict())
