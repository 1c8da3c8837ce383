from collections.abc import Callable

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.behavior import actions
from blogrec.behavior.queries import favorites_of, mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.blog.models import Post, PostQuerySet
from blogrec.blog.web.api.posts import OwnListView
from blogrec.webkit.api.authentication import guest_key_of
from blogrec.webkit.api.base import ApiView


class ReactionsSerializer(serializers.Serializer[Post]):
    """A post's counts, and what the caller has done to it."""

    liked = serializers.BooleanField()
    favorited = serializers.BooleanField()
    like_count = serializers.IntegerField()
    favorite_count = serializers.IntegerField()
    guest_key = serializers.SerializerMethodField(
        help_text="A guest who keeps no cookies sends this back in X-Guest-Key."
    )

    def get_guest_key(self, _post: Post) -> str | None:
        return guest_key_of(self.context["view"].reader)


@extend_schema(request=None, responses={200: ReactionsSerializer})
class ReactionView(ApiView):
    serializer_class = ReactionsSerializer
    write_scope = "react"
    set_reaction: Callable[[Reader, Post, bool], None]

    def post(self, request: Request, id: int) -> Response:
        return self._react(id, True)

    def put(self, request: Request, id: int) -> Response:
        return self._react(id, True)

    def delete(self, request: Request, id: int) -> Response:
        return self._react(id, False)

    def _react(self, post_id: int, wanted: bool) -> Response:
        reader = self.reader
        posts = Post.objects.visible_to(reader.viewer).only(*Post.COUNTERS)
        post = get_object_or_404(posts, pk=post_id)
        self.set_reaction(reader, post, wanted)
        mark_reactions(reader, [post])
        return Response(self.get_serializer(post).data)


class LikeView(ReactionView):
    """POST or PUT likes a post and DELETE undoes it. Safe to repeat, and open to guests."""

    permission_classes = [permissions.AllowAny]
    set_reaction = staticmethod(actions.set_like)


class FavoriteView(ReactionView):
    """POST or PUT favorites a post and DELETE undoes it. Safe to repeat."""

    permission_classes = [permissions.IsAuthenticated]
    set_reaction = staticmethod(actions.set_favorite)


class FinishedView(ApiView):
    permission_classes = [permissions.AllowAny]
    write_scope = "react"

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Say that you read the post to its end. Safe to repeat, and open to guests."""
        reader = self.reader
        post = get_object_or_404(Post.objects.visible_to(reader.viewer).as_cards(), pk=id)
        actions.record_read(reader, post, request.headers.get("User-Agent", ""))
        actions.record_finish(reader, post)
        return Response(status=status.HTTP_204_NO_CONTENT)


class FavoritesView(OwnListView):
    """Your favorites, the last added first."""

    filter_backends = []

    def get_queryset(self) -> PostQuerySet:
        return favorites_of(self.account)
