from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import mixins
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.models import User
from blogrec.accounts.queries import called
from blogrec.accounts.web.api.users import AuthorSerializer
from blogrec.friends.queries import people_to_act_on
from blogrec.webkit.api.base import ApiView


class FriendsApiView(ApiView):
    permission_classes = [IsAuthenticated]
    write_scope = "befriend"

    def person(self, username: str) -> User:
        return get_object_or_404(called(people_to_act_on(self.account), username))


class PeopleView(mixins.ListModelMixin, FriendsApiView):
    serializer_class = AuthorSerializer

    def get(self, request: Request, **_: Any) -> Response:
        return self.list(request)
