from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.models import User
from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.friends.actions import set_suggestible
from blogrec.friends.queries import is_suggestible
from blogrec.friends.web.api.base import FriendsApiView, PeopleView
from blogrec.friends.web.api.friendships import SwitchView
from blogrec.webkit.api.fields import FlagField
from recommend.friends import actions, serving


class SuggestedPersonSerializer(serializers.Serializer[serving.SuggestedPerson]):
    person = AuthorSerializer()
    reason = serializers.CharField(source="reason.label", help_text="In the request's language.")
    reason_code = serializers.CharField(
        source="reason.value", help_text=f"One of {', '.join(serving.Reason.values)}."
    )
    common_count = serializers.IntegerField()
    common_friends = AuthorSerializer(many=True, help_text="A few of them.")


class FriendSettingsSerializer(serializers.Serializer[None]):
    suggestible = FlagField(help_text="Whether you may be suggested to others.")


class SuggestionsView(FriendsApiView):
    serializer_class = SuggestedPersonSerializer

    @extend_schema(responses=SuggestedPersonSerializer(many=True))
    def get(self, request: Request) -> Response:
        """People you may know, best first. A short list is filled with those of similar taste."""
        page = self.paginate_queryset(serving.people_for(self.account))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class DismissalsView(PeopleView):
    """People you asked not to be suggested."""

    def get_queryset(self) -> QuerySet[User]:
        return serving.dismissed_by(self.account)


class DismissalView(SwitchView):
    """POST or PUT stops this person being suggested to you, and DELETE undoes that."""

    turn_on = staticmethod(actions.dismiss)
    turn_off = staticmethod(actions.undismiss)


class SettingsView(FriendsApiView):
    serializer_class = FriendSettingsSerializer

    def get(self, request: Request) -> Response:
        """Whether you may be suggested to others."""
        return Response({"suggestible": is_suggestible(self.account)})

    def patch(self, request: Request) -> Response:
        """Opt out of being suggested, or back in."""
        if (suggestible := self.valid_input(partial=True).get("suggestible")) is not None:
            set_suggestible(self.account, suggestible)
        return self.get(request)
