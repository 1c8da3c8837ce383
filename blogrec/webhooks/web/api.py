from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ModelViewSet, ViewSetMixin

from blogrec.webhooks import actions
from blogrec.webhooks.models import CHOOSABLE_EVENTS, Delivery, Webhook
from blogrec.webhooks.web.views import PERMISSION
from blogrec.webkit.api.base import ApiView, staff_with


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    events = serializers.ListField(child=serializers.ChoiceField(CHOOSABLE_EVENTS), min_length=1)
    is_active = serializers.BooleanField(default=True)

    class Meta:
        model = Webhook
        fields = ["id", "url", "note", "events", "is_active", "secret", "created_at"]

    def create(self, validated_data: dict[str, Any]) -> Webhook:
        return self.update(Webhook(), validated_data)

    def update(self, instance: Webhook, validated_data: dict[str, Any]) -> Webhook:
        return actions.save_webhook(instance, **validated_data)


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    event = serializers.CharField()
    state = serializers.CharField(help_text="waiting, delivered, failed or withdrawn.")

    class Meta:
        model = Delivery
        fields = ["id", "event", "subject", "created_at", "state", "tries", "answer", "next_try_at"]


class OwnerView(ApiView):
    permission_classes = [staff_with(PERMISSION)]
    lookup_value_converter = "int"


class WebhookViewSet(ModelViewSet[Webhook], OwnerView):
    """Addresses that are sent a signed message when something happens."""

    queryset = Webhook.objects.all()
    serializer_class = WebhookSerializer
    lookup_field = "id"

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @action(detail=True, methods=["post"])
    def test(self, request: Request, id: int) -> Response:
        """Queue a message of the type `test`."""
        delivery = actions.send_test(self.get_object())
        return Response(DeliverySerializer(delivery).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def secret(self, request: Request, id: int) -> Response:
        """Replace the secret."""
        return Response(WebhookSerializer(actions.renew_secret(self.get_object())).data)


class DeliveryViewSet(mixins.ListModelMixin, ViewSetMixin, OwnerView):
    """A webhook's messages of the last 30 days, newest first."""

    queryset = Delivery.objects.none()
    serializer_class = DeliverySerializer
    lookup_url_kwarg = "number"

    def filter_queryset(self, queryset: Any) -> Any:
        return get_object_or_404(Webhook, pk=self.kwargs["id"]).deliveries.all()

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @action(detail=True, methods=["post"])
    def resend(self, request: Request, id: int, number: int) -> Response:
        """Queue the message again."""
        delivery = actions.send_again(self.get_object())
        return Response(DeliverySerializer(delivery).data, status.HTTP_202_ACCEPTED)
