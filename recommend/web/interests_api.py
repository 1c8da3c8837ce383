"""The topics a user picked, and the suggestions they hid."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.blog.models import Category, Label, Post, Tag
from blogrec.follows.actions import MAX_FOLLOWS
from blogrec.friends.rules import people_visible_to
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import TextField
from recommend import actions, queries
from recommend.models import Dismissal

_MODELS = {"categories": Category, "tags": Tag}


class TopicsSerializer(serializers.Serializer[None]):
    categories = serializers.ListField(child=TextField(), max_length=MAX_FOLLOWS, default=list)
    tags = serializers.ListField(child=TextField(), max_length=MAX_FOLLOWS, default=list)


class HiddenSerializer(serializers.Serializer[Dismissal]):
    id = serializers.IntegerField(read_only=True)
    post = serializers.IntegerField(
        source="post_id", min_value=1, max_value=2**53, allow_null=True, default=None
    )
    author = TextField(allow_null=True, default=None, help_text="A user name.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if (attrs["post_id"] is None) == (attrs["author"] is None):
            raise serializers.ValidationError(_("Give either a post or an author."))
        return attrs


class TopicsView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = TopicsSerializer

    def get(self, request: Request) -> Response:
        """The names of the categories and tags that you picked."""
        topics = queries.topics_of(self.account)
        return Response(
            {
                field: [topic.name for topic in topics if isinstance(topic, model)]
                for field, model in _MODELS.items()
            }
        )

    def put(self, request: Request) -> Response:
        """Replace them. Their recent posts get a share of your suggestions."""
        picked = []
        for field, names in self.valid_input().items():
            found = queries.topics_named(self.account, names) + queries.topics_of(self.account)
            known = {one.folded_name: one for one in found if isinstance(one, _MODELS[field])}
            for name in names:
                if not (topic := known.get(Label.fold(name))):
                    raise serializers.ValidationError(
                        {field: [_("No post is about “%s” yet.") % name]}
                    )
                picked.append(topic)
        actions.pick_topics(self.account, picked)
        return self.get(request)


class HiddenListView(mixins.ListModelMixin, ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = HiddenSerializer
    write_scope = "react"

    def get_queryset(self) -> QuerySet[Dismissal]:
        return queries.dismissals_of(self.account)

    def get(self, request: Request) -> Response:
        """The posts and authors that you are not interested in."""
        return self.list(request)

    @extend_schema(responses={201: HiddenSerializer, 404: None})
    def post(self, request: Request) -> Response:
        """Never suggest this post, or this author's posts, again."""
        asked = self.valid_input()
        target: Post | User = (
            get_object_or_404(called(people_visible_to(self.account), asked["author"]))
            if asked["author"]
            else get_object_or_404(Post.objects.visible_to(self.account), pk=asked["post_id"])
        )
        hidden = self.get_serializer(actions.dismiss(self.account, target))
        return Response(hidden.data, status.HTTP_201_CREATED)


class HiddenView(ApiView):
    permission_classes = [IsAuthenticated]
    write_scope = "react"

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Let it be suggested again."""
        get_object_or_404(Dismissal, user=self.account, pk=id).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)
