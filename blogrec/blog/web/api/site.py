from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from blogrec.blog.lists import Lists
from blogrec.blog.models import Site
from blogrec.blog.uploads import save_image
from blogrec.core import images
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import STRICT_FIELD_MAPPING, TextField


class MayChangeSite(permissions.BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        is_reading = request.method in permissions.SAFE_METHODS
        return is_reading or request.user.has_perm("blog.change_site")


class SiteSerializer(serializers.ModelSerializer[Site]):
    serializer_field_mapping = STRICT_FIELD_MAPPING
    logo = TextField(allow_blank=True, required=False, help_text="A `url` from `images/`.")

    class Meta:
        model = Site
        fields = ["name", "description", "logo", "registration", "new_accounts_may_publish"]

    def validate_logo(self, url: str) -> str:
        if not url:
            return url
        images.validate_stored_image(url)
        # The site claims it, so that it outlives the account that sent it.
        data = images.stored_image_path(url).read_bytes()  # type: ignore[union-attr]
        return save_image(images.prepare_image(data), None).url


class SiteView(ApiView):
    permission_classes = [permissions.IsAuthenticatedOrReadOnly, MayChangeSite]
    serializer_class = SiteSerializer

    def get(self, request: Request) -> Response:
        """The site's name, description, logo and who may register."""
        return Response(SiteSerializer(Site.current()).data)

    def patch(self, request: Request) -> Response:
        """Change the site's settings. For staff who may do so in the admin site."""
        serializer = SiteSerializer(Site.current(), request.data, partial=True)
        serializer.is_valid(raise_exception=True)
        serializer.save()
        return Response(serializer.data)


class MonthSerializer(serializers.Serializer[Any]):
    month = serializers.CharField(help_text="Such as 2026-03, for `posts/?month=`.")
    post_count = serializers.IntegerField()


class ArchiveView(ApiView):
    serializer_class = MonthSerializer

    @extend_schema(responses=MonthSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Months that have posts, newest first."""
        counts = Lists(self.reader.viewer).months()
        months: Any = [{"month": f"{month:%Y-%m}", "post_count": count} for month, count in counts]
        return self.get_paginated_response(self.paginate_queryset(months))
