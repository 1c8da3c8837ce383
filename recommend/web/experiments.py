"""Staff start and stop experiments. The quality page shows them."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.permissions import SAFE_METHODS, IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.webkit import guards
from blogrec.webkit.api.base import ApiView, staff_with
from blogrec.webkit.repeats import once
from recommend.experiments import actions
from recommend.experiments.results import Result, counted_experiments, results_of
from recommend.models import Experiment

_PERMISSION = "recommend.change_experiment"


@guards.staff_with(_PERMISSION)
@require_POST
@once
def start(request: HttpRequest) -> HttpResponse:
    try:
        actions.start(request.POST.get("first", ""), request.POST.get("second", ""))
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("dashboard-recommendations")


@guards.staff_with(_PERMISSION)
@require_POST
def stop(request: HttpRequest, id: int) -> HttpResponse:
    actions.stop(get_object_or_404(Experiment, pk=id))
    return redirect("dashboard-recommendations")


class ExperimentSerializer(serializers.Serializer[Result]):
    id = serializers.IntegerField(source="experiment.pk", read_only=True)
    first = serializers.CharField(
        source="experiment.first", help_text=f"One of {', '.join(Experiment.ALGORITHMS)}."
    )
    second = serializers.CharField(source="experiment.second", help_text="Another of them.")
    state = serializers.CharField(
        read_only=True, help_text="`waiting` for the recommend job, `running` or `stopped`."
    )
    started_at = serializers.DateTimeField(source="experiment.started_at", read_only=True)
    stopped_at = serializers.DateTimeField(
        source="experiment.stopped_at", read_only=True, allow_null=True
    )
    first_votes = serializers.IntegerField(source="experiment.first_votes", read_only=True)
    second_votes = serializers.IntegerField(source="experiment.second_votes", read_only=True)
    undecided = serializers.IntegerField(read_only=True, help_text="Readers who are yet to vote.")
    share = serializers.FloatField(read_only=True, allow_null=True, help_text="Of `first`.")
    low = serializers.FloatField(read_only=True, help_text="A 95% bound, valid at any time.")
    high = serializers.FloatField(read_only=True)
    winner = serializers.CharField(
        read_only=True, allow_null=True, help_text="Null while there is too little data."
    )


class ExperimentsView(ApiView):
    serializer_class = ExperimentSerializer

    def get_permissions(self) -> list[Any]:
        return [IsAdminUser() if self.request.method in SAFE_METHODS else staff_with(_PERMISSION)()]

    @extend_schema(responses=ExperimentSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Each experiment with its result, latest first."""
        page = results_of(self.paginate_queryset(counted_experiments()) or [])
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(responses={201: ExperimentSerializer})
    def post(self, request: Request) -> Response:
        """Start interleaving two algorithms in "For you". One experiment runs at a time."""
        (result,) = results_of([actions.start(**self.valid_input()["experiment"])])
        return Response(self.get_serializer(result).data, status.HTTP_201_CREATED)


class StopView(ApiView):
    permission_classes = [staff_with(_PERMISSION)]
    serializer_class = ExperimentSerializer

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Stop it, and give its final result. Safe to repeat."""
        actions.stop(experiment := get_object_or_404(Experiment, pk=id))
        return Response(self.get_serializer(*results_of([experiment])).data)
