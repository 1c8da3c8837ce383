from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, permissions, serializers, status
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView
from rest_framework.viewsets import ViewSetMixin

from blogrec.behavior.actions import record_read
from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.blog import actions
from blogrec.blog.lists import Lists, Sliced
from blogrec.blog.models import Category, Post, PostQuerySet, Tag
from blogrec.blog.queries import for_editors
from blogrec.blog.web.api.filters import OwnPostFilter, PostFilter
from blogrec.blog.web.api.serializers import (
    PostDetailSerializer,
    PostInputSerializer,
    PostSerializer,
)
from blogrec.core.languages import language_named
from blogrec.webkit.api.base import ApiView


class MayEditOrReadOnly(permissions.BasePermission):
    def has_object_permission(self, request: Request, view: APIView, post: Post) -> bool:
        viewer = Reader.of(request).viewer
        if request.method == "DELETE":
            return post.is_by(viewer)
        return request.method in permissions.SAFE_METHODS or post.may_be_edited_by(viewer)


class PostListView(mixins.ListModelMixin, ApiView):
    """Pages of posts, each marked with the caller's like and favorite."""

    queryset = Post.objects.none()
    serializer_class = PostSerializer
    filter_backends = [DjangoFilterBackend]
    filterset_class: Any = None

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        if (ids := self.ids_in_order(queryset)) is None:
            posts = list(super().paginate_queryset(queryset.as_cards()) or [])
        else:
            page = super().paginate_queryset(ids) or []
            found = queryset.order_by().as_cards().in_bulk(page)
            posts = [found[post_id] for post_id in page if post_id in found]
        mark_reactions(self.reader, posts)
        return posts

    def ids_in_order(self, posts: PostQuerySet) -> Any:
        """None if the queryset itself is to be paged."""
        may_order = self.filterset_class and "ordering" in self.filterset_class.base_filters
        is_hot = may_order and self.request.query_params.get("ordering") == "hot"
        return Sliced(posts.count, posts.hottest_ids) if is_hot else None


@extend_schema_view(list=extend_schema(description="Public posts, newest first by default."))
class PostViewSet(ViewSetMixin, PostListView):
    permission_classes = [permissions.IsAuthenticatedOrReadOnly, MayEditOrReadOnly]
    filterset_class = PostFilter
    lookup_field = "id"
    lookup_value_converter = "int"

    def get_queryset(self) -> PostQuerySet:
        if self.detail:
            posts = Post.objects.visible_to(self.reader.viewer, own_drafts=True)
            return posts.select_related("author", "category")
        return Post.objects.listed_for(self.reader.viewer).newest_first()

    def filter_queryset(self, queryset: Any) -> Any:
        return queryset if self.detail else super().filter_queryset(queryset)

    def ids_in_order(self, posts: PostQuerySet) -> Any:
        """A list that pages show too needs no counting."""
        asked = {name: str(text) for name, text in self.request.query_params.items() if text}
        only: dict[str, Any] = {}
        for name, model in (("category", Category), ("tag", Tag)):
            if name in asked and (label := model.objects.called(asked[name])):
                only[name] = label.pk
        if language := language_named(asked.get("language", "")):
            only["language"] = language
        if asked.keys() - {"page", "page_size", "ordering", *only}:
            return super().ids_in_order(posts)
        lists = Lists(self.reader.viewer)
        return (lists.hottest if asked.get("ordering") == "hot" else lists.newest)(**only)

    def get_serializer_class(self) -> type[BaseSerializer[Post]]:
        return PostSerializer if self.action == "list" else PostInputSerializer

    @extend_schema(responses=PostDetailSerializer)
    def retrieve(self, request: Request, id: int) -> Response:
        """A public post or your own draft. Counts as a read, once per reader."""
        post = self.get_object()
        if request.method == "GET":
            record_read(self.reader, post, request.headers.get("User-Agent", ""))
        return self._show(post)

    @extend_schema(responses={201: PostDetailSerializer})
    def create(self, request: Request) -> Response:
        """Write a post. It is published unless `status` says otherwise.

        The answer's `status` is `held` if the post has to wait for a moderator, and `submitted`
        if you may not publish.
        """
        fields: dict[str, Any] = {"status": Post.Status.PUBLISHED} | self.valid_input()
        post = actions.create_post(self.account, **fields)
        response = self._show(post, status.HTTP_201_CREATED)
        response["Location"] = request.build_absolute_uri(f"{post.pk}/")
        return response

    @extend_schema(responses=PostDetailSerializer)
    def update(self, request: Request, id: int) -> Response:
        """Edit your post or, as an editor, another's. Optional fields left out stay as they are."""
        post = self.get_object()
        return self._show(actions.update_post(post, by=self.account, **self.valid_input(post)))

    @extend_schema(responses=PostDetailSerializer)
    def partial_update(self, request: Request, id: int) -> Response:
        """Change some fields of a post. `status` publishes and unpublishes it."""
        post = self.get_object()
        changes = self.valid_input(post, partial=True)
        return self._show(actions.update_post(post, by=self.account, **changes))

    def destroy(self, request: Request, id: int) -> Response:
        """Delete your post."""
        actions.delete_post(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _show(self, post: Post, code: int = status.HTTP_200_OK) -> Response:
        mark_reactions(self.reader, [post])
        serializer = PostDetailSerializer(post, context=self.get_serializer_context())
        return Response(serializer.data, code)


class OwnListView(PostListView):
    permission_classes = [IsAuthenticated]

    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return self.list(request)


class OwnPostsView(OwnListView):
    """Your posts and drafts, the last edited first."""

    filterset_class = OwnPostFilter

    def get_queryset(self) -> PostQuerySet:
        posts = Post.objects.visible_to(self.account, own_drafts=True)
        return posts.filter(author=self.account).order_by("-updated_at", "-id")


class IsEditor(IsAuthenticated):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.is_authenticated and request.user.edits_others


class EditingFilterSerializer(serializers.Serializer[None]):
    state = serializers.ChoiceField(["submitted", "scheduled", "published"], default="submitted")


@extend_schema(parameters=[EditingFilterSerializer])
class EditingView(OwnListView):
    """For editors: everyone's submitted posts, the longest waiting first, or those of a `state`."""

    permission_classes = [IsEditor]

    def get_queryset(self) -> PostQuerySet:
        asked = EditingFilterSerializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return for_editors(self.account, asked.validated_data["state"])
