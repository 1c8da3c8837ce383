from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import permissions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework.viewsets import ModelViewSet

from blogrec.blog.lists import Lists
from blogrec.blog.models import Post, PostQuerySet
from blogrec.blog.web.api.posts import PostListView
from blogrec.curation import actions
from blogrec.curation.models import MAX_PARTS, Series
from blogrec.curation.queries import parts_of, pinned_ids, series_known_to
from blogrec.curation.web.pins import PERMISSION
from blogrec.webkit.api.base import ApiView, staff_with
from blogrec.webkit.api.fields import STRICT_FIELD_MAPPING, PageUrlField


def _post_id() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**62)


class SeriesSerializer(serializers.ModelSerializer[Series]):
    serializer_field_mapping = STRICT_FIELD_MAPPING
    url = PageUrlField()
    posts = serializers.ListField(
        child=_post_id(),
        max_length=MAX_PARTS,
        required=False,
        help_text="In reading order, the ids of the posts that the caller may open.",
    )

    class Meta:
        model = Series
        fields = ["id", "url", "title", "description", "posts"]

    def to_representation(self, instance: Series) -> dict[str, Any]:
        posts = parts_of(instance.pk, self.context["view"].reader.viewer, own_drafts=True)
        return super().to_representation(instance) | {
            "posts": [*posts.values_list("pk", flat=True)]
        }

    def create(self, validated_data: dict[str, Any]) -> Series:
        return self.update(Series(owner=self.context["view"].account), validated_data)

    def update(self, instance: Series, validated_data: dict[str, Any]) -> Series:
        return actions.save_series(instance, self.context["view"].account, **validated_data)


class MayEditSeries(permissions.BasePermission):
    def has_object_permission(self, request: Request, view: APIView, series: Series) -> bool:
        return request.method in permissions.SAFE_METHODS or series.may_be_edited_by(request.user)


_OF_POST = OpenApiParameter("post", int, description="Only the series that has this post.")


@extend_schema_view(list=extend_schema(parameters=[_OF_POST]))
class SeriesViewSet(ModelViewSet[Series], ApiView):
    """Series with a post that the caller may read, and the caller's own, newest first."""

    permission_classes = [permissions.IsAuthenticatedOrReadOnly, MayEditSeries]
    queryset = Series.objects.none()
    serializer_class = SeriesSerializer
    lookup_field = "id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Series]:
        series = series_known_to(self.reader.viewer)
        if self.detail or not (asked := self.request.query_params.get("post")):
            return series
        try:
            post = _post_id().run_validation(asked)
        except serializers.ValidationError as error:
            raise serializers.ValidationError({"post": error.detail}) from None
        posts = Post.objects.visible_to(self.reader.viewer, own_drafts=True).filter(pk=post)
        return series.filter(parts__post__in=posts)


class PinsView(PostListView):
    def get_queryset(self) -> PostQuerySet:
        return Post.objects.listed_for(self.reader.viewer)

    def ids_in_order(self, posts: PostQuerySet) -> list[int]:
        pins = pinned_ids(Lists(self.reader.viewer))
        return sorted(posts.filter(pk__in=pins).values_list("pk", flat=True), key=pins.index)

    def get(self, request: Request) -> Response:
        """Pinned posts and their translations, the latest pin first."""
        return self.list(request)


@extend_schema(request=None, responses={204: None})
class PinView(ApiView):
    permission_classes = [staff_with(PERMISSION)]

    def put(self, request: Request, id: int) -> Response:
        """Pin the post to the top of the home page."""
        return self._set(id, True)

    def delete(self, request: Request, id: int) -> Response:
        """Unpin it."""
        return self._set(id, False)

    def _set(self, id: int, is_pinned: bool) -> Response:
        posts = Post.objects.visible_to(self.account, own_drafts=True)
        actions.set_pinned(get_object_or_404(posts, pk=id), is_pinned)
        return Response(status=status.HTTP_204_NO_CONTENT)
