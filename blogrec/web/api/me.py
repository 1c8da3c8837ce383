from typing import Any

from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import Throttled
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts import actions
from blogrec.accounts.models import ALL_LANGUAGES, User
from blogrec.behavior.queries import favorites_of
from blogrec.blog.models import Post, PostQuerySet
from blogrec.core.rates import seconds_to_wait
from blogrec.web.api.base import ApiView
from blogrec.web.api.fields import STRICT_FIELD_MAPPING, LanguageField, PasswordField
from blogrec.web.api.posts.filters import OwnPostFilter
from blogrec.web.api.posts.views import PostListView
from blogrec.web.api.users import AuthorSerializer
from blogrec.web.community.addresses import origin_of


class AccountSerializer(AuthorSerializer):
    serializer_field_mapping = STRICT_FIELD_MAPPING

    current_password = PasswordField()
    language = LanguageField(help_text="Of pages and mail. Blank follows the browser.")
    suggestion_language = LanguageField(ALL_LANGUAGES, help_text="Blank follows what you read.")

    class Meta(AuthorSerializer.Meta):
        fields = [*AuthorSerializer.Meta.fields, *actions.PROFILE_FIELDS, "date_joined", "is_staff"]
        fields += ["unconfirmed_email", "current_password"]
        read_only_fields = ["username", "date_joined", "is_staff"]


class PasswordChangeSerializer(serializers.Serializer[User]):
    old_password = PasswordField()
    new_password = PasswordField()


class AccountView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = AccountSerializer

    def get(self, request: Request) -> Response:
        """Your profile, with the contact details that others don't see."""
        return Response(self.get_serializer(self.account).data)

    def patch(self, request: Request) -> Response:
        """Change some fields of your profile. Changing `email` takes `current_password`.

        Where the site sends mail, a new address is `unconfirmed_email` until its link is followed.
        """
        changes = self.valid_input(partial=True)
        # It tests a password, so it could be used to guess one.
        if "current_password" in changes and (wait := seconds_to_wait(request, "sign-in")):
            raise Throttled(wait)
        actions.update_profile(self.account, **changes, origin=origin_of(request))
        return self.get(request)


class PasswordView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = PasswordChangeSerializer
    # It tests a password, so it could be used to guess one.
    write_scope = "sign-in"

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. This revokes your token and ends your other sessions."""
        actions.change_password(self.account, **self.valid_input())
        if request.auth is None:
            update_session_auth_hash(request, self.account)
        return Response(status=status.HTTP_204_NO_CONTENT)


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


class FavoritesView(OwnListView):
    """Your favorites, the last added first."""

    filter_backends = []

    def get_queryset(self) -> PostQuerySet:
        return favorites_of(self.account)
