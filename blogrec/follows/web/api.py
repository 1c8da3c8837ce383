from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.blog.models import PostQuerySet
from blogrec.blog.web.api.filters import PostLanguageFilter
from blogrec.blog.web.api.posts import OwnListView
from blogrec.follows import queries
from blogrec.follows.actions import set_following
from blogrec.follows.models import Follow
from blogrec.webkit.api.base import ApiView


class FollowSerializer(serializers.Serializer[Follow]):
    """One of `author`, `tag` and `category` is set; the last two are slugs."""

    author = AuthorSerializer(allow_null=True)
    tag = serializers.CharField(source="tag.slug", allow_null=True)
    category = serializers.CharField(source="category.slug", allow_null=True)
    created_at = serializers.DateTimeField()


class FollowerSerializer(serializers.Serializer[Follow]):
    user = AuthorSerializer()
    created_at = serializers.DateTimeField()


class FeedView(OwnListView):
    """Posts by the authors and under the topics you follow, newest first."""

    filterset_class = PostLanguageFilter

    def get_queryset(self) -> PostQuerySet:
        return queries.feed_of(self.account)


class FollowingView(mixins.ListModelMixin, ApiView):
    """What you follow, the last added first."""

    permission_classes = [IsAuthenticated]
    queryset = Follow.objects.none()
    serializer_class: type[serializers.Serializer[Follow]] = FollowSerializer

    def get(self, request: Request) -> Response:
        return self.list(request)

    def get_queryset(self) -> QuerySet[Follow]:
        return queries.followed_by(self.account)


class FollowersView(FollowingView):
    """Who follows you, the newest first."""

    serializer_class = FollowerSerializer

    def get_queryset(self) -> QuerySet[Follow]:
        return queries.followers_of(self.account, self.account)


@extend_schema(request=None, responses={204: None})
class FollowView(ApiView):
    """PUT follows and DELETE unfollows. Safe to repeat. `name` is a username or a slug."""

    permission_classes = [IsAuthenticated]
    write_scope = "befriend"
    kind = ""

    def put(self, request: Request, name: str) -> Response:
        return self._set(name, True)

    def delete(self, request: Request, name: str) -> Response:
        return self._set(name, False)

    def _set(self, name: str, wanted: bool) -> Response:
        if (target := queries.find_target(self.account, self.kind, name)) is None:
            raise NotFound
        set_following(self.account, target, wanted)
        return Response(status=status.HTTP_204_NO_CONTENT)
