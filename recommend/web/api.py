from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.accounts.models import USERNAME_LENGTH, User
from blogrec.accounts.queries import meant_username
from blogrec.behavior.queries import mark_reactions
from blogrec.blog.models import Post
from blogrec.blog.web.api.serializers import PostSerializer
from blogrec.webkit.api.base import ApiView, staff_with
from recommend import serving


class SuggestionSerializer(PostSerializer):
    """A post, and why it is suggested."""

    score = serializers.FloatField(source="suggestion.score", read_only=True)
    reason = serializers.CharField(
        source="suggestion.reason", read_only=True, help_text="In the request's language."
    )
    reason_code = serializers.CharField(source="suggestion.reason_code", read_only=True)
    place = serializers.CharField(
        source="suggestion.place",
        read_only=True,
        help_text="`for-you`; or, among a post's related ones, `similar` or `personal`.",
    )

    class Meta(PostSerializer.Meta):
        fields = [*PostSerializer.Meta.fields, "score", "reason", "reason_code", "place"]

    def to_representation(self, suggestion: Any) -> dict[str, Any]:
        suggestion.post.suggestion = suggestion
        return super().to_representation(suggestion.post)


class SuggestionsView(ApiView):
    serializer_class = SuggestionSerializer

    def page_of(
        self, suggestions: Sequence[serving.Suggestion], *, is_own: bool = True
    ) -> Response:
        page = self.paginate_queryset(suggestions) or []
        if is_own:
            serving.note_shown(self.reader, page)
        mark_reactions(self.reader, [suggestion.post for suggestion in page])
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class NamedUserSerializer(serializers.Serializer[None]):
    user = serializers.CharField(
        max_length=USERNAME_LENGTH,
        help_text="For staff who may view events: this user's suggestions, among public posts.",
        required=False,
    )


class RecommendationsView(SuggestionsView):
    @extend_schema(
        parameters=[NamedUserSerializer],
        responses={200: SuggestionSerializer(many=True), 403: None},
    )
    def get(self, request: Request) -> Response:
        """What the caller should read next, best first. Open to guests.

        The first page ranks anew, and later pages continue that list.
        """
        if "user" in request.query_params:
            theirs = serving.public_suggestions_for(self._named_user(request))
            return self.page_of(theirs, is_own=False)
        continuing = request.query_params.get("page", "1") != "1"
        found = serving.suggestions_for(self.reader, continuing=continuing, as_cards=True)
        return self.page_of(found)

    def _named_user(self, request: Request) -> User:
        # Reasons tell what the user read.
        if not staff_with("behavior.view_event")().has_permission(request, self):
            self.permission_denied(request)
        asked = NamedUserSerializer(data=request.query_params.dict())
        asked.is_valid(raise_exception=True)
        name = meant_username(asked.validated_data["user"])
        return get_object_or_404(User, username=name, is_active=True)


class RelatedPostsView(SuggestionsView):
    @extend_schema(responses=SuggestionSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Up to five posts like this one, then five others for the caller."""
        posts = Post.objects.visible_to(self.reader.viewer, own_drafts=True)
        post = get_object_or_404(posts, pk=id)
        return self.page_of(serving.related_posts(self.reader, post, as_cards=True))
