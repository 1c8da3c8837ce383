from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.blog.models import Post
from blogrec.comments import actions, threads
from blogrec.comments.models import BODY_LENGTH, Comment
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import PageUrlField, TextField


class CommentSerializer(serializers.ModelSerializer[Comment]):
    url = PageUrlField()
    author = AuthorSerializer(allow_null=True)
    status = serializers.CharField(help_text="`published`, or `held` for review.")

    class Meta:
        model = Comment
        fields = [
            *["id", "url", "post", "parent", "author", "guest_name", "status"],
            *["body", "html", "created_at", "edited_at"],
        ]
        read_only_fields = fields


class OwnCommentSerializer(serializers.ModelSerializer[Comment]):
    status = serializers.CharField()
    post_is_open = serializers.BooleanField(help_text="Whether you may still open the post.")

    class Meta:
        model = Comment
        fields = ["id", "post", "post_is_open", "status", "body", "created_at", "edited_at"]


class ThreadEntrySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    depth = serializers.IntegerField()
    comment = CommentSerializer(
        allow_null=True, help_text="Null where a deleted or hidden comment has replies."
    )


class CommentTextSerializer(serializers.Serializer[Comment]):
    body = TextField(max_length=BODY_LENGTH, help_text="Markdown.")


class NewCommentSerializer(CommentTextSerializer):
    parent = serializers.IntegerField(  # type: ignore[assignment]
        source="parent_id", required=False, allow_null=True, help_text="The comment to reply to."
    )


class CommentPreviewSerializer(serializers.Serializer[Any]):
    html = serializers.CharField()


class CommentPreviewView(ApiView):
    serializer_class = CommentTextSerializer
    # Looking must not use up the allowance for commenting.
    write_scope = "api"

    @extend_schema(responses=CommentPreviewSerializer)
    def post(self, request: Request) -> Response:
        """Render Markdown as a comment would show it. Nothing is stored."""
        return Response({"html": actions.preview_comment(**self.valid_input())})


class OwnCommentsView(mixins.ListModelMixin, ApiView):
    permission_classes = [IsAuthenticated]
    queryset = Comment.objects.none()
    serializer_class = OwnCommentSerializer

    def get(self, request: Request) -> Response:
        """Your comments, newest first, also those under posts that have closed to you."""
        return self.list(request)

    def get_queryset(self) -> QuerySet[Comment]:
        return Comment.objects.written_by(self.account)


class BaseCommentView(ApiView):
    write_scope = "comment"

    def show(self, comment: Comment, code: int = status.HTTP_200_OK) -> Response:
        return Response(CommentSerializer(comment, context={"request": self.request}).data, code)


class ThreadView(BaseCommentView):
    serializer_class = NewCommentSerializer

    @extend_schema(responses=ThreadEntrySerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """A post's comments, oldest first, each followed by its replies."""
        post = self._post(id)
        page = self.paginate_queryset(threads.outline(post, request.user)) or []
        threads.fill(post, page)
        entries = ThreadEntrySerializer(page, many=True, context={"request": request})
        return self.get_paginated_response(entries.data)

    @extend_schema(responses={201: CommentSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Comment or reply. `status` is `held` if a moderator has to approve it first."""
        comment = actions.add_comment(self.account, self._post(id), **self.valid_input())
        return self.show(comment, status.HTTP_201_CREATED)

    def _post(self, post_id: int) -> Post:
        posts = Post.objects.visible_to(self.request.user, own_drafts=True)
        return get_object_or_404(posts.defer("body", "html", "toc"), pk=post_id)


class CommentView(BaseCommentView):
    serializer_class = CommentTextSerializer

    @extend_schema(responses=CommentSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One comment."""
        return self.show(self._comment(id))

    @extend_schema(responses=CommentSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Edit your comment."""
        if not (comment := self._comment(id)).may_be_edited_by(request.user):
            raise PermissionDenied
        changes = self.valid_input(partial=True)
        return self.show(actions.edit_comment(comment, **changes) if changes else comment)

    def delete(self, request: Request, id: int) -> Response:
        """Delete your comment, or one under your post. Replies to it stay."""
        comment = get_object_or_404(Comment.objects.within_reach(self.account).with_post(), pk=id)
        if not comment.may_be_deleted_by(request.user):
            raise PermissionDenied
        actions.delete_comment(comment)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _comment(self, pk: int) -> Comment:
        return get_object_or_404(Comment.objects.visible_to(self.request.user).with_post(), pk=pk)
