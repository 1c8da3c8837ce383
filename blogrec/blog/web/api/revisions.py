"""A post's earlier versions."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSetMixin

from blogrec.behavior.queries import mark_reactions
from blogrec.blog import actions
from blogrec.blog.models import Post, Revision
from blogrec.blog.web.api.serializers import PostDetailSerializer
from blogrec.core.differences import Kind
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.pagination import Pagination


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    class Meta:
        model = Revision
        fields = ["number", "saved_at", "title", "body"]
        read_only_fields = fields


class PieceSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text=f"{', '.join(Kind)} (the same, far from any change).")
    text = serializers.CharField()


class ChangesSerializer(serializers.Serializer[Any]):
    title = PieceSerializer(many=True)
    body = PieceSerializer(many=True)


class ComparedSerializer(serializers.Serializer[None]):
    to = serializers.IntegerField(
        required=False, min_value=1, help_text="Another version's number. By default, the post."
    )


class RestoreSerializer(serializers.Serializer[None]):
    revision = serializers.IntegerField(
        required=False, help_text="The post's, as you last read it. If it is stale: 409."
    )


class WholeTextPagination(Pagination):
    page_size_query_description = "Rows on a page, at most 20: each holds a whole text."

    def get_page_size(self, request: Request) -> int:
        return min(super().get_page_size(request), 20)


class RevisionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ViewSetMixin, ApiView):
    """The earlier titles and texts of a post that you may edit, newest first."""

    permission_classes = [IsAuthenticated]
    queryset = Revision.objects.none()
    serializer_class = RevisionSerializer
    pagination_class = WholeTextPagination
    lookup_field = "number"
    lookup_value_converter = "int"

    @cached_property
    def edited_post(self) -> Post:
        posts = Post.objects.visible_to(self.account, own_drafts=True)
        post = get_object_or_404(posts, pk=self.kwargs["id"])
        if not post.may_be_edited_by(self.account):
            raise PermissionDenied
        return post

    def get_queryset(self) -> QuerySet[Revision]:
        return self.edited_post.revisions.all()

    @extend_schema(parameters=[ComparedSerializer], responses=ChangesSerializer)
    @action(detail=True)
    def compare(self, request: Request, id: int, number: int) -> Response:
        """What changed from this version to another. An empty list means nothing."""
        revision, asked = self.get_object(), ComparedSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        to = asked.validated_data.get("to")
        other = get_object_or_404(self.get_queryset(), number=to) if to else self.edited_post
        return Response(ChangesSerializer(revision.changes_to(other)).data)

    @extend_schema(responses=PostDetailSerializer)
    @action(detail=True, methods=["post"], serializer_class=RestoreSerializer)
    def restore(self, request: Request, id: int, number: int) -> Response:
        """Give the post this title and text again. Those that it has now are kept as a version."""
        revision, seen = self.get_object(), self.valid_input().get("revision")
        post = actions.restore_revision(self.edited_post, revision, seen, self.account)
        mark_reactions(self.reader, [post])
        return Response(PostDetailSerializer(post, context=self.get_serializer_context()).data)
