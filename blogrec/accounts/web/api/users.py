from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import mixins, serializers
from rest_framework.viewsets import ViewSetMixin

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.blog.models import Post
from blogrec.follows.queries import followers_of, is_following
from blogrec.friends.rules import people_visible_to
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import PageUrlField


class AuthorSerializer(serializers.ModelSerializer[User]):
    url = PageUrlField()
    avatar = serializers.CharField(read_only=True, help_text="An image's path, or empty.")

    class Meta:
        model = User
        fields = ["username", "display_name", "url", "avatar"]


class ProfileSerializer(AuthorSerializer):
    website = serializers.CharField(read_only=True)
    post_count = serializers.SerializerMethodField()
    follower_count = serializers.SerializerMethodField()
    followed = serializers.SerializerMethodField(help_text="Whether the caller follows them.")

    class Meta(AuthorSerializer.Meta):
        fields = [
            *AuthorSerializer.Meta.fields,
            *["nickname", "bio", "website", "date_joined", "post_count"],
            *["follower_count", "followed"],
        ]

    def get_post_count(self, user: User) -> int:
        posts = Post.objects.listed_for(self.context["request"].user).filter(author=user)
        return posts.one_version().count()

    def get_follower_count(self, user: User) -> int:
        return followers_of(user, self.context["request"].user).count()

    def get_followed(self, user: User) -> bool:
        return is_following(self.context["request"].user, user)


class UserViewSet(mixins.RetrieveModelMixin, ViewSetMixin, ApiView):
    """A public profile. The user's posts are at `posts/?author=`."""

    queryset = User.objects.none()
    serializer_class = ProfileSerializer
    lookup_field = "username"
    # An imported name can hold any character, even a slash.
    lookup_value_converter = "path"

    def get_object(self) -> User:
        return get_object_or_404(called(self.get_queryset(), self.kwargs["username"]))

    def get_queryset(self) -> QuerySet[User]:
        return people_visible_to(self.request.user)
