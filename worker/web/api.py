from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, permissions, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import ViewSetMixin

from blogrec.core.actions import request_run
from blogrec.core.models import JobState, Run
from blogrec.core.queries import job_states
from blogrec.webkit.api.base import ApiView


class JobSerializer(serializers.ModelSerializer[JobState]):
    running_run = serializers.IntegerField(source="lease_holder_id", allow_null=True)

    class Meta:
        model = JobState
        fields = ["name", "live_run", "running_run", "requested", "problem"]
        read_only_fields = fields


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = [
            *["id", "job", "state", "step", "runner", "started_at", "finished_at"],
            *["step_seconds", "records_in", "records_out", "error"],
        ]
        read_only_fields = fields


class RunDetailSerializer(RunSerializer):
    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "counters", "applications", "log"]
        read_only_fields = fields


class AsInAdminSite(permissions.DjangoModelPermissions):
    perms_map = permissions.DjangoModelPermissions.perms_map | {
        **{method: ["%(app_label)s.view_%(model_name)s"] for method in permissions.SAFE_METHODS},
        "POST": ["%(app_label)s.change_%(model_name)s"],
    }


class StaffViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ViewSetMixin, ApiView):
    permission_classes = [permissions.IsAdminUser, AsInAdminSite]


class JobViewSet(StaffViewSet):
    """The registered jobs. For staff with the `core.view_jobstate` permission."""

    queryset = JobState.objects.none()
    serializer_class = JobSerializer
    lookup_field = "name"

    def get_queryset(self) -> QuerySet[JobState]:
        return job_states()

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(["POST"], detail=True)
    def run(self, request: Request, name: str) -> Response:
        """Ask the worker to run the job now. Needs the `core.change_jobstate` permission."""
        request_run(self.get_object().name)
        return Response(self.get_serializer(self.get_object()).data, status.HTTP_202_ACCEPTED)


@extend_schema(parameters=[OpenApiParameter("name", str, OpenApiParameter.PATH)])
class RunViewSet(StaffViewSet):
    """A job's runs, newest first. For staff with the `core.view_run` permission."""

    queryset = Run.objects.none()
    lookup_field = "id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.all() if self.detail else Run.objects.defer("log")

    def filter_queryset(self, runs: QuerySet[Any]) -> QuerySet[Any]:
        return runs.filter(job=get_object_or_404(job_states(), name=self.kwargs["name"]).name)

    def get_serializer_class(self) -> type[BaseSerializer[Run]]:
        return RunDetailSerializer if self.detail else RunSerializer
