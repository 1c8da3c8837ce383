from rest_framework import serializers

from blogrec.blog.models import Post
from blogrec.moderation.actions import PasswordLink
from blogrec.moderation.models import (
    DECISIONS,
    NOTE_LENGTH,
    Invitation,
    LogEntry,
    Report,
)
from blogrec.moderation.registration import Mode
from blogrec.web.api.fields import STRICT_FIELD_MAPPING, FlagField, PageUrlField, TextField
from blogrec.web.api.users import AuthorSerializer


class ReportSerializer(serializers.ModelSerializer[Report]):
    reporter = AuthorSerializer()
    account = AuthorSerializer(allow_null=True)
    subject = serializers.CharField(help_text="The title, opening words or username.")

    class Meta:
        model = Report
        fields = [
            *["id", "reporter", "post", "comment", "account", "subject"],
            *["reason", "note", "created_at"],
        ]


class HeldPostSerializer(serializers.ModelSerializer[Post]):
    url = PageUrlField()
    author = AuthorSerializer(allow_null=True)

    class Meta:
        model = Post
        fields = ["id", "url", "author", "title", "excerpt", "updated_at"]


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


class LogEntrySerializer(serializers.ModelSerializer[LogEntry]):
    action = serializers.CharField()

    class Meta:
        model = LogEntry
        exclude = ["moderator"]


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
