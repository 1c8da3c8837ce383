from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.blog.models import Post
from blogrec.comments.web.api import CommentSerializer
from blogrec.moderation import evidence
from blogrec.moderation.actions import PasswordLink
from blogrec.moderation.models import (
    DECISIONS,
    NOTE_LENGTH,
    Invitation,
    LogEntry,
    Report,
    Subject,
)
from blogrec.moderation.registration import Mode
from blogrec.webkit.api.fields import STRICT_FIELD_MAPPING, FlagField, PageUrlField, TextField


class ReportSerializer(serializers.ModelSerializer[Report]):
    reporter = AuthorSerializer()
    account = AuthorSerializer(allow_null=True)
    subject = serializers.CharField(
        source="title", help_text="The title, opening words or username, as reported."
    )

    class Meta:
        model = Report
        fields = [
            *["id", "reporter", "post", "comment", "account", "subject", "text"],
            *["reason", "note", "created_at"],
        ]


@extend_schema_field(OpenApiTypes.STR)
class VersionField(serializers.Field[Any, str, str, Any]):
    def __init__(self) -> None:
        super().__init__(source="*", read_only=True, help_text="Send it with the approval.")

    def to_representation(self, value: Subject) -> str:
        return evidence.show(self.context["request"].user, value)


class HeldCommentSerializer(CommentSerializer):
    version = VersionField()

    class Meta(CommentSerializer.Meta):
        fields = [*CommentSerializer.Meta.fields, "version"]


class HeldPostSerializer(serializers.ModelSerializer[Post]):
    version = VersionField()
    url = PageUrlField()
    author = AuthorSerializer(allow_null=True)

    class Meta:
        model = Post
        fields = ["id", "url", "author", "title", "excerpt", "updated_at", "version"]


class StandingSerializer(AuthorSerializer):
    has_password = serializers.BooleanField(source="has_usable_password")

    class Meta(AuthorSerializer.Meta):
        fields = [
            *AuthorSerializer.Meta.fields,
            *["email", "date_joined", "is_active", "is_trusted", "is_staff", "has_password"],
        ]


class AccountSearchSerializer(serializers.Serializer[None]):
    q = TextField(source="search", required=False, allow_blank=True, max_length=200)
    state = serializers.ChoiceField(["suspended", "unclaimed"], required=False)


class DecisionSerializer(serializers.Serializer[None]):
    action = serializers.ChoiceField([action.value for action in DECISIONS])
    reason = TextField(required=False, allow_blank=True, max_length=NOTE_LENGTH)
    version = serializers.SlugField(
        required=False,
        max_length=evidence.VERSION_LENGTH,
        help_text="From the queue; by default the last you were shown. After an edit: 409.",
    )
    loaded_at = serializers.DateTimeField(required=False, help_text="Later reports stay open.")


class LogEntrySerializer(serializers.ModelSerializer[LogEntry]):
    action = serializers.CharField()

    class Meta:
        model = LogEntry
        exclude = ["moderator", "account"]


class PasswordLinkSerializer(serializers.Serializer[PasswordLink]):
    mail = FlagField(write_only=True, default=False, help_text="Also send it.")
    url = serializers.URLField(read_only=True)
    sent_to = serializers.CharField(read_only=True)
    mail_error = serializers.CharField(read_only=True)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    serializer_field_mapping = STRICT_FIELD_MAPPING
    url = PageUrlField()
    used_by = AuthorSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Invitation
        fields = ["id", "code", "url", "note", "expires_at", "used_at", "used_by"]
        read_only_fields = ["expires_at", "used_at"]


class RegistrationModeSerializer(serializers.Serializer[None]):
    registration = serializers.ChoiceField(Mode.choices)
