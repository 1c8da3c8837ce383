from rest_framework import mixins, serializers
from rest_framework.viewsets import ViewSetMixin

from blogrec.accounts.models import User
from blogrec.blog.models import Post
from blogrec.web.api.base import ApiView
from blogrec.web.api.fields import PageUrlField


class AuthorSerializer(serializers.ModelSerializer[User]):
    url = PageUrlField()

    class Meta:
        model = User
        fields = ["username", "display_name", "url"]


class ProfileSerializer(AuthorSerializer):
    website = serializers.CharField(read_only=True)
    post_count = serializers.SerializerMethodField()

    class Meta(AuthorSerializer.Meta):
        fields = [
            *AuthorSerializer.Meta.fields,
            *["nickname", "bio", "website", "date_joined", "post_count"],
        ]

    def get_post_count(self, user: User) -> int:
        return Post.objects.visible_to(self.context["request"].user).filter(author=user).count()


class UserViewSet(mixins.RetrieveModelMixin, ViewSetMixin, ApiView):
    """A public profile. The user's posts are at `posts/?author=`."""

    queryset = User.objects.filter(is_active=True)
    serializer_class = ProfileSerializer
    lookup_field = "username"
    # An imported name can hold any character, even a slash.
    lookup_value_converter = "path"
