from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.friends.web.api.base import FriendsApiView
from blogrec.news import inbox
from blogrec.notifications.actions import mark_read
from blogrec.notifications.models import Notification


class NotificationSerializer(serializers.ModelSerializer[Notification]):
    kind = serializers.CharField(help_text=f"One of {', '.join(Notification.Kind.values)}.")
    actor = AuthorSerializer()
    text = serializers.SerializerMethodField(help_text="In the request's language.")
    url = serializers.SerializerMethodField()

    class Meta:
        model = Notification
        fields = [
            *["id", "kind", "actor", "text", "url"],
            *["post", "comment_id", "created_at", "is_read"],
        ]

    def get_text(self, notification: Notification) -> str:
        return inbox.sentence(notification)

    def get_url(self, notification: Notification) -> str:
        return self.context["request"].build_absolute_uri(inbox.destination(notification))


class MarkReadSerializer(serializers.Serializer[None]):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        max_length=500,
        required=False,
        help_text="Leave out to mark all.",
    )


class UnreadSerializer(serializers.Serializer[None]):
    unread = serializers.IntegerField()


class NotificationsView(mixins.ListModelMixin, FriendsApiView):
    serializer_class = NotificationSerializer

    def get(self, request: Request) -> Response:
        """Your notifications, newest first. Listing them marks none as read."""
        return self.list(request)

    def get_queryset(self) -> QuerySet[Notification]:
        return inbox.notifications_for(self.account)


@extend_schema(responses=UnreadSerializer)
class ReadView(FriendsApiView):
    serializer_class = MarkReadSerializer
    write_scope = "write"

    def get(self, request: Request) -> Response:
        """How many are unread."""
        return Response({"unread": inbox.unread_count(self.account)})

    def post(self, request: Request) -> Response:
        """Mark some or all as read."""
        mark_read(self.account, self.valid_input().get("ids"))
        return self.get(request)
