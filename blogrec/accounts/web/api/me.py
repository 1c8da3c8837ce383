from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import Throttled
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts import actions
from blogrec.accounts.actions import set_avatar
from blogrec.accounts.models import ALL_LANGUAGES, User
from blogrec.accounts.roles import Role, role_of
from blogrec.accounts.web.api.fields import PasswordField
from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.blog.uploads import upload_image
from blogrec.core import images
from blogrec.core.rates import seconds_to_wait
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import STRICT_FIELD_MAPPING, LanguageField
from blogrec.webkit.guards import origin_of


class AccountSerializer(AuthorSerializer):
    serializer_field_mapping = STRICT_FIELD_MAPPING

    current_password = PasswordField()
    language = LanguageField(help_text="Of pages and mail. Blank follows the browser.")
    suggestion_language = LanguageField(ALL_LANGUAGES, help_text="Blank follows what you read.")
    role = serializers.SerializerMethodField(help_text=", ".join(Role.values))
    unconfirmed_email = serializers.CharField(read_only=True, help_text="Empty if there is none.")

    class Meta(AuthorSerializer.Meta):
        fields = [*AuthorSerializer.Meta.fields, *actions.PROFILE_FIELDS, "date_joined", "is_staff"]
        fields += ["role", "unconfirmed_email", "current_password"]
        read_only_fields = ["username", "date_joined", "is_staff"]

    def get_role(self, user: User) -> str:
        return role_of(user).value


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


class AvatarSerializer(serializers.Serializer[None]):
    file = serializers.FileField(write_only=True)
    avatar = serializers.CharField(read_only=True)


class AvatarView(ApiView):
    permission_classes = [IsAuthenticated]
    parser_classes = [MultiPartParser]
    serializer_class = AvatarSerializer
    write_scope = "upload"
    max_body = images.MAX_BYTES + 2**16

    @extend_schema(request={"multipart/form-data": AvatarSerializer})
    def put(self, request: Request) -> Response:
        """Set your avatar. The middle of the image is cut out as a square."""
        upload = upload_image(self.account, self.valid_input()["file"], square=images.AVATAR_SIDE)
        set_avatar(self.account, upload.url)
        return Response({"avatar": upload.url})

    def delete(self, request: Request) -> Response:
        """Go back to the initial of your name."""
        set_avatar(self.account, "")
        return Response(status=status.HTTP_204_NO_CONTENT)
