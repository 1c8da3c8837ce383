from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSetMixin

from blogrec.accounts.models import User
from blogrec.accounts.roles import CHOOSABLE_ROLES, Role
from blogrec.roles import actions, queries
from blogrec.roles.web.views import PERMISSION
from blogrec.webkit.api.base import ApiView, staff_with
from blogrec.webkit.api.fields import TextField


class AccountRoleSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(read_only=True)
    nickname = serializers.CharField(read_only=True)
    is_active = serializers.BooleanField(read_only=True)
    role = serializers.CharField(read_only=True, help_text=", ".join(Role.values))


class RoleChoiceSerializer(serializers.Serializer[None]):
    role = serializers.ChoiceField(CHOOSABLE_ROLES)


class RoleFilterSerializer(serializers.Serializer[None]):
    q = TextField(source="search", required=False, max_length=200, help_text="Name or email.")
    role = serializers.ChoiceField(Role.choices, required=False)


@extend_schema_view(list=extend_schema(parameters=[RoleFilterSerializer]))
class RoleViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ViewSetMixin, ApiView):
    """Accounts with their roles, staff first. For owners."""

    permission_classes = [staff_with(PERMISSION)]
    queryset = User.objects.none()
    lookup_field = "id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[User]:
        asked = RoleFilterSerializer(data={} if self.detail else self.request.query_params)
        asked.is_valid(raise_exception=True)
        return queries.people(**asked.validated_data)

    def get_serializer_class(self) -> Any:
        return RoleChoiceSerializer if self.action == "update" else AccountRoleSerializer

    @extend_schema(responses=AccountRoleSerializer)
    def update(self, request: Request, id: int) -> Response:
        """Replace the account's rights with a role's. The last owner keeps theirs: 400."""
        actions.set_role(self.account, self.get_object(), Role(self.valid_input()["role"]))
        return Response(AccountRoleSerializer(self.get_object()).data)
