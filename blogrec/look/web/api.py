from typing import Any

from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from blogrec.blog.models import Site
from blogrec.look import actions
from blogrec.look.web.views import PERMISSION
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import STRICT_FIELD_MAPPING, FlagField, TextField


class MayChangeSite(permissions.BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.method in permissions.SAFE_METHODS or request.user.has_perm(PERMISSION)


class MenuLinkSerializer(serializers.Serializer[Any]):
    label = TextField(max_length=actions.LINK_LABEL_LENGTH)  # type: ignore[assignment]
    url = TextField(max_length=actions.LINK_URL_LENGTH, help_text="A path, or a full address.")


class SiteSerializer(serializers.ModelSerializer[Site]):
    serializer_field_mapping = STRICT_FIELD_MAPPING
    logo = TextField(allow_blank=True, required=False, help_text="A `url` from `images/`.")
    favicon = TextField(allow_blank=True, required=False, help_text="A `url` from `images/`.")
    menu = MenuLinkSerializer(many=True, required=False)
    links_about = FlagField(required=False, help_text="Whether the About page follows the menu.")
    language = TextField(allow_blank=True, required=False, help_text="`en`, `zh-hans` or empty.")
    new_accounts_may_publish = FlagField(required=False)

    class Meta:
        model = Site
        fields = ["name", "description", "language", "registration", "new_accounts_may_publish"]
        fields += ["menu", "links_about", "footer", "logo", "favicon", "accent", "custom_css"]


class SiteView(ApiView):
    permission_classes = [permissions.IsAuthenticatedOrReadOnly, MayChangeSite]
    serializer_class = SiteSerializer

    def get(self, request: Request) -> Response:
        """The site's name and look, and who may register and publish."""
        return Response(SiteSerializer(Site.current()).data)

    def patch(self, request: Request) -> Response:
        """Change the site's settings. For owners."""
        return Response(SiteSerializer(actions.change_site(**self.valid_input(partial=True))).data)
