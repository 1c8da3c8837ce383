from typing import Any

from rest_framework import mixins, serializers
from rest_framework.exceptions import NotFound
from rest_framework.viewsets import ViewSetMixin

from blogrec.blog.lists import Lists
from blogrec.blog.models import Category, Label, Tag
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import PageUrlField


class TagSerializer(serializers.Serializer[Label]):
    name = serializers.CharField()
    slug = serializers.CharField()
    url = PageUrlField()
    post_count = serializers.IntegerField()


class CategorySerializer(TagSerializer):
    description = serializers.CharField()


class LabelViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ViewSetMixin, ApiView):
    lookup_field = "slug"


class CategoryViewSet(LabelViewSet):
    """Every category that a post can be filed under, by name."""

    queryset = Category.objects.order_by("folded_name")
    serializer_class = CategorySerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if args:
            counts = Lists(self.reader.viewer).category_counts()
            for category in args[0] if kwargs.get("many") else args:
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
        tag.post_count = Lists(self.reader.viewer).tag_counts().get(tag.pk, 0)
        if not tag.post_count:
            raise NotFound
        return tag
