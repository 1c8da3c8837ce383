from django.db.models import Count, Q, QuerySet
from rest_framework import mixins, serializers
from rest_framework.viewsets import ViewSetMixin

from blogrec.blog import queries
from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.web.api.base import ApiView
from blogrec.web.api.fields import PageUrlField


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

    serializer_class = CategorySerializer

    def get_queryset(self) -> QuerySet[Category]:
        visible = Q(posts__in=Post.objects.listed_for(self.reader.viewer))
        counted = Category.objects.annotate(post_count=Count("posts", filter=visible))
        return counted.order_by("folded_name")


class TagViewSet(LabelViewSet):
    """Tags that have a public post, most used first."""

    serializer_class = TagSerializer

    def get_queryset(self) -> QuerySet[Tag]:
        return queries.tags_in_use(self.reader.viewer)
