from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, permissions, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSetMixin

from blogrec.blog import relabeling
from blogrec.blog.lists import Lists
from blogrec.blog.models import KEY_LENGTH, Category, Label, Tag
from blogrec.blog.queries import labels_to_curate
from blogrec.webkit.api.base import ApiView, staff_with
from blogrec.webkit.api.fields import PageUrlField, TextField


class TagSerializer(serializers.Serializer[Label]):
    name = serializers.CharField()
    slug = serializers.CharField()
    url = PageUrlField()
    post_count = serializers.IntegerField()


class CategorySerializer(TagSerializer):
    description = serializers.CharField()


class RenameSerializer(serializers.Serializer[Any]):
    name = TextField()


class MergeSerializer(serializers.Serializer[Any]):
    into = TextField(max_length=KEY_LENGTH, help_text="The name or slug of the one that remains.")


class LabelViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ViewSetMixin, ApiView):
    lookup_field = "slug"
    queryset: Any

    def get_permissions(self) -> Any:
        if self.request.method in permissions.SAFE_METHODS:
            return super().get_permissions()
        return [staff_with(f"blog.change_{self.queryset.model._meta.model_name}")()]

    def get_object(self) -> Any:
        return self._counted(get_object_or_404(self.queryset.at(self.kwargs["slug"])))

    @extend_schema(request=RenameSerializer)
    def partial_update(self, request: Request, slug: str) -> Response:
        """Rename it. Its old name and slug lead to it from then on."""
        return self._change(relabeling.rename_label, RenameSerializer)

    @extend_schema(request=MergeSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, slug: str) -> Response:
        """Move its posts and followers to another, which its name and slug then lead to."""
        return self._change(relabeling.merge_into, MergeSerializer)

    def _change(self, change: Callable[[Any, str], Any], reads: type[Any]) -> Response:
        # Not by an old slug: a repeated request must not act on the label that remained.
        labels = labels_to_curate(self.queryset.all(), self.account)
        label = get_object_or_404(labels, slug=self.kwargs["slug"])
        given = reads(data=self.request.data)
        given.is_valid(raise_exception=True)
        changed = change(label, *given.validated_data.values())
        return Response(self.get_serializer(self._counted(changed)).data)

    def _counted(self, label: Any) -> Any:
        lists = Lists(self.reader.viewer)
        counts = lists.tag_counts() if isinstance(label, Tag) else lists.category_counts()
        label.post_count = counts.get(label.pk, 0)
        return label


class CategoryViewSet(LabelViewSet):
    """Every category that a post can be filed under, by name."""

    queryset = Category.objects.order_by("folded_name")
    serializer_class = CategorySerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if args and kwargs.get("many"):
            counts = Lists(self.reader.viewer).category_counts()
            for category in args[0]:
                category.post_count = counts.get(category.pk, 0)
        return super().get_serializer(*args, **kwargs)


class TagViewSet(LabelViewSet):
    """Tags that have a public post, most used first."""

    queryset = Tag.objects.all()
    serializer_class = TagSerializer

    def paginate_queryset(self, queryset: Any) -> Any:
        return super().paginate_queryset(Lists(self.reader.viewer).tags())

    def get_object(self) -> Tag:
        tag = super().get_object()
        if not tag.post_count:
            raise NotFound
        return tag
