"""The interests inferred for a user, those they removed, and their switch."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import FlagField
from recommend.interests import actions
from recommend.interests.inferred import Interest, inferred_for, name_of
from recommend.interests.removed import removable_by, removed_by
from recommend.models import RemovedInterest


class InterestSerializer(serializers.Serializer[Interest]):
    kind = serializers.CharField(help_text="`category`, `tag` or `author`.")
    target = serializers.IntegerField(source="target.pk")
    name = serializers.CharField()
    share = serializers.FloatField(help_text="Of the weight of all your `posts`.")
    posts = serializers.SerializerMethodField(help_text="The posts that it comes from.")

    def get_posts(self, interest: Interest) -> list[int]:
        return [post.pk for post in interest.posts]


class InterestSourceSerializer(serializers.Serializer[object]):
    id = serializers.IntegerField(source="post.pk")
    title = serializers.CharField(source="post.title")
    act = serializers.CharField(
        help_text="`wrote`, `read`, `finished`, `liked`, `favorited` or `commented`."
    )


class InferredSerializer(serializers.Serializer[object]):
    topics = InterestSerializer(many=True)
    authors = InterestSerializer(many=True)
    posts = InterestSourceSerializer(source="sources", many=True)


class RemovalSerializer(serializers.Serializer[RemovedInterest]):
    id = serializers.IntegerField(read_only=True)
    kind = serializers.RegexField(
        rf"^({'|'.join(RemovedInterest.KINDS)})$", help_text="What `target` is the id of."
    )
    target = serializers.IntegerField(source="target.pk", min_value=1, max_value=2**53)
    name = serializers.SerializerMethodField()

    def get_name(self, removed: RemovedInterest) -> str:
        return name_of(removed.target)


class PersonalizationSerializer(serializers.Serializer[None]):
    enabled = FlagField()


class InferredView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = InferredSerializer

    def get(self, request: Request) -> Response:
        """Your strongest topics and authors, and the posts that steer your suggestions."""
        return Response(self.get_serializer(inferred_for(self.account)).data)


class RemovedListView(mixins.ListModelMixin, ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = RemovalSerializer
    write_scope = "react"

    def get_queryset(self) -> QuerySet[RemovedInterest]:
        return removed_by(self.account)

    def get(self, request: Request) -> Response:
        """The interests that you removed, latest first."""
        return self.list(request)

    @extend_schema(responses={201: RemovalSerializer, 404: None})
    def post(self, request: Request) -> Response:
        """Stop a post, or all of a topic or author, from steering your suggestions."""
        asked = self.valid_input()
        choices = removable_by(self.account, asked["kind"])
        target = get_object_or_404(choices, pk=asked["target"]["pk"])
        removed = actions.remove_interest(self.account, asked["kind"], target)
        return Response(self.get_serializer(removed).data, status.HTTP_201_CREATED)


class RemovedView(ApiView):
    permission_classes = [IsAuthenticated]
    write_scope = "react"

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Let it steer your suggestions again."""
        actions.restore_interest(get_object_or_404(RemovedInterest, user=self.account, pk=id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class PersonalizationView(ApiView):
    permission_classes = [IsAuthenticated]
    serializer_class = PersonalizationSerializer

    def get(self, request: Request) -> Response:
        """Whether what you read, like and follow steers your suggestions."""
        return Response({"enabled": self.account.is_personalized})

    def put(self, request: Request) -> Response:
        """Turn it on or off, everywhere."""
        actions.set_personalized(self.reader, self.valid_input()["enabled"])
        return self.get(request)
