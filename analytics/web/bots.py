"""The buttons and API routes that mark an agent as a bot."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from rest_framework import mixins, serializers
from rest_framework.viewsets import ViewSetMixin

from analytics import bots
from analytics.models import MarkedBot
from blogrec.webkit import guards
from blogrec.webkit.api.base import ApiView, staff_with


class MarkedBotSerializer(serializers.ModelSerializer[MarkedBot]):
    agent = serializers.CharField(max_length=bots.LONGEST_MARKED, trim_whitespace=False)

    class Meta:
        model = MarkedBot
        fields = ["id", "agent"]

    def create(self, validated_data: dict[str, Any]) -> MarkedBot:
        return bots.mark(validated_data["agent"])


class MarkedBotViewSet(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, ViewSetMixin, ApiView
):
    """Whole user agents that count as bots, also in the past as far as raw hits reach."""

    permission_classes = [staff_with(bots.PERMISSION)]
    queryset = MarkedBot.objects.all()
    serializer_class = MarkedBotSerializer
    lookup_field, lookup_value_converter = "id", "int"

    def perform_destroy(self, instance: MarkedBot) -> None:
        bots.unmark(instance.pk)


@guards.staff_with(bots.PERMISSION)
@require_POST
def mark(request: HttpRequest) -> HttpResponse:
    if not (asked := MarkedBotSerializer(data=request.POST)).is_valid():
        raise BadRequest("agent must be a user agent")
    try:
        asked.save()
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("dashboard-hits")
    return _back(request)


@guards.staff_with(bots.PERMISSION)
@require_POST
def unmark(request: HttpRequest, id: int) -> HttpResponse:
    bots.unmark(id)
    return _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("Saved. The figures follow once the raw hits are counted again."))
    return redirect(guards.next_url(request, reverse("dashboard-hits")))
