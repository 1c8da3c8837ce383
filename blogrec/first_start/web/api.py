from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.web.forms import PASSWORD_LENGTH
from blogrec.blog.models import Site
from blogrec.first_start import actions
from blogrec.look.web.api import SiteSerializer
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import STRICT_FIELD_MAPPING, FlagField, TextField
from blogrec.webkit.guards import origin_of


class SetupSerializer(serializers.ModelSerializer[Any]):
    serializer_field_mapping = STRICT_FIELD_MAPPING
    token = TextField(help_text="From the link that `serve` printed.")
    username = TextField()
    password = TextField(trim_whitespace=False, max_length=PASSWORD_LENGTH)
    email = TextField(required=False, allow_blank=True)
    language = TextField(allow_blank=True, required=False, help_text="`en`, `zh-hans` or empty.")
    new_accounts_may_publish = FlagField(required=False)

    class Meta:
        model = Site
        fields = ["token", "username", "password", "email"]
        fields += ["name", "language", "registration", "new_accounts_may_publish"]


class SetupView(ApiView):
    permission_classes = [permissions.AllowAny]
    serializer_class = SetupSerializer
    write_scope = "sign-in"

    @extend_schema(responses={201: SiteSerializer})
    def post(self, request: Request) -> Response:
        """Make the owner of a site that has no staff, and name the site."""
        actions.set_up(**self.valid_input(), origin=origin_of(request))
        return Response(SiteSerializer(Site.current()).data, status.HTTP_201_CREATED)
