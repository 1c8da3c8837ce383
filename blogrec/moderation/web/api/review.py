"""For staff with the `moderation.moderate` permission."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, permissions, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from blogrec.accounts.models import User, is_moderator
from blogrec.accounts.queries import called, meant_username
from blogrec.moderation import actions, queries, registration
from blogrec.moderation.models import Invitation, LogEntry
from blogrec.moderation.web.api import serializers as shapes
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.guards import origin_of


class IsModerator(permissions.BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return is_moderator(request.user)


class ModeratorView(ApiView):
    permission_classes = [IsModerator]


class ModeratorListView(mixins.ListModelMixin, ModeratorView):
    def get(self, request: Request) -> Response:
        return self.list(request)


class ReportsView(ModeratorListView):
    """Open reports, oldest first."""

    queryset = queries.open_reports()
    serializer_class = shapes.ReportSerializer


class HeldPostsView(ModeratorListView):
    """Posts awaiting review, oldest first. Read one at `posts/{id}/`."""

    queryset = queries.held_posts()
    serializer_class = shapes.HeldPostSerializer


class HeldCommentsView(ModeratorListView):
    """Comments awaiting review, oldest first."""

    queryset = queries.held_comments()
    serializer_class = shapes.HeldCommentSerializer


class LogView(ModeratorListView):
    """What moderators did, newest first."""

    queryset = LogEntry.objects.all()
    serializer_class = shapes.LogEntrySerializer


@extend_schema(parameters=[shapes.AccountSearchSerializer])
class AccountsView(ModeratorListView):
    """Accounts, newest first."""

    queryset = User.objects.none()
    serializer_class = shapes.StandingSerializer

    def get_queryset(self) -> QuerySet[User]:
        asked = shapes.AccountSearchSerializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return queries.accounts(**asked.validated_data)


class DecisionView(ModeratorView):
    serializer_class = shapes.DecisionSerializer
    kind = ""

    @extend_schema(responses=shapes.LogEntrySerializer)
    def post(self, request: Request, **lookup: Any) -> Response:
        """Decide on it and settle its reports. Account actions on writing reach its author."""
        if "username" in lookup:
            lookup["username"] = meant_username(lookup["username"])
        subject = get_object_or_404(queries.reviewable(self.kind), **lookup)
        entry = actions.decide(self.account, subject, **self.valid_input())
        return Response(shapes.LogEntrySerializer(entry).data)


class PasswordLinkView(ModeratorView):
    serializer_class = shapes.PasswordLinkSerializer

    def post(self, request: Request, username: str) -> Response:
        """Issue a reset link, or invite an imported author to set a first password."""
        account = get_object_or_404(called(User.objects.all(), username))
        mail = self.valid_input()["mail"]
        link = actions.issue_password_link(self.account, account, origin_of(request), mail=mail)
        return Response(self.get_serializer(link).data)


class InvitationsView(ModeratorListView):
    """Invitations to register, newest first."""

    queryset = Invitation.objects.select_related("used_by")
    serializer_class = shapes.InvitationSerializer

    @extend_schema(responses={201: shapes.InvitationSerializer})
    def post(self, request: Request) -> Response:
        """Create an invitation for one person."""
        invitation = registration.invite(self.account, **self.valid_input())
        return Response(self.get_serializer(invitation).data, status.HTTP_201_CREATED)


class InvitationView(ModeratorView):
    serializer_class = shapes.InvitationSerializer

    def delete(self, request: Request, id: int) -> Response:
        """Revoke an unused invitation."""
        registration.revoke(self.account, get_object_or_404(Invitation, pk=id, used_at=None))
        return Response(status=status.HTTP_204_NO_CONTENT)


class RegistrationModeView(ModeratorView):
    serializer_class = shapes.RegistrationModeSerializer

    def get(self, request: Request) -> Response:
        """Who may register."""
        return Response({"registration": registration.current_mode()})

    def put(self, request: Request) -> Response:
        """Open registration, limit it to the invited, or close it."""
        registration.set_mode(self.account, self.valid_input()["registration"])
        return self.get(request)
