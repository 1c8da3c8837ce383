from collections.abc import Callable

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.blog.models import PostQuerySet
from blogrec.blog.web.api.posts import OwnListView
from blogrec.friends import actions, queries
from blogrec.friends.rules import people_visible_to
from blogrec.friends.web.api.base import FriendsApiView, PeopleView
from blogrec.friends.web.feed import posts_by_friends


class RelationSerializer(serializers.Serializer[None]):
    """What a person is to the caller."""

    person = AuthorSerializer()
    relation = serializers.ChoiceField([relation.value for relation in queries.Relation])


class FriendsView(PeopleView):
    """Your friends, by username."""

    def get_queryset(self) -> QuerySet[User]:
        return queries.friends_of(self.account)


class CommonFriendsView(PeopleView):
    """The friends you share with this person."""

    def get_queryset(self) -> QuerySet[User]:
        other = get_object_or_404(called(people_visible_to(self.account), self.kwargs["username"]))
        return queries.common_friends(self.account, other)


class ReceivedRequestsView(PeopleView):
    """People who wait for your answer."""

    def get_queryset(self) -> QuerySet[User]:
        return queries.asking(self.account)


class SentRequestsView(PeopleView):
    """People whose answer you wait for."""

    def get_queryset(self) -> QuerySet[User]:
        return queries.asked_by(self.account)


class BlocksView(PeopleView):
    """People you have blocked."""

    def get_queryset(self) -> QuerySet[User]:
        return queries.blocked_by(self.account)


class FeedView(OwnListView):
    """Your friends' posts, newest first."""

    filter_backends = []

    def get_queryset(self) -> PostQuerySet:
        return posts_by_friends(self.account)


@extend_schema(request=None, responses={200: RelationSerializer})
class RelationView(FriendsApiView):
    serializer_class = RelationSerializer

    def after(self, action: Callable[[User, User], None] | None, username: str) -> Response:
        person = self.person(username)
        if action:
            action(self.account, person)
        state = {"person": person, "relation": queries.relation(self.account, person)}
        return Response(self.get_serializer(state).data)


class SwitchView(RelationView):
    turn_on: Callable[[User, User], None]
    turn_off: Callable[[User, User], None]

    def post(self, request: Request, username: str) -> Response:
        return self.after(self.turn_on, username)

    def put(self, request: Request, username: str) -> Response:
        return self.after(self.turn_on, username)

    def delete(self, request: Request, username: str) -> Response:
        return self.after(self.turn_off, username)


class FriendshipView(RelationView):
    def get(self, request: Request, username: str) -> Response:
        """What this person is to you."""
        return self.after(None, username)

    def delete(self, request: Request, username: str) -> Response:
        """Unfriend. Safe to repeat."""
        return self.after(actions.unfriend, username)


class SentRequestView(SwitchView):
    """POST or PUT sends a request, or accepts one that crossed it. DELETE cancels."""

    turn_on = staticmethod(actions.send_request)
    turn_off = staticmethod(actions.cancel_request)


class ReceivedRequestView(SwitchView):
    """POST or PUT accepts this person's request, and DELETE declines it."""

    turn_on = staticmethod(actions.accept_request)
    turn_off = staticmethod(actions.decline_request)


class BlockView(SwitchView):
    """POST or PUT blocks, which ends any friendship or request. DELETE unblocks."""

    turn_on = staticmethod(actions.block)
    turn_off = staticmethod(actions.unblock)
