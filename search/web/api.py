from typing import Any, Literal

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.blog.web.api.serializers import PostSerializer
from blogrec.core.rates import seconds_to_wait
from blogrec.webkit.api.base import ApiView
from blogrec.webkit.api.fields import PageUrlField
from blogrec.webkit.api.pagination import Pagination
from search.actions import DAYS_KEPT
from search.reports import query_report
from search.web.parameters import Answer, SearchSerializer, TextSerializer, searcher_for

SUGGESTED_QUERIES, SUGGESTED_POSTS = 3, 6
_FACETS = ["language", "category", "tag", "author", "year"]
_HTML = "Escaped text with matches in `<mark>`."


class HitSerializer(PostSerializer):
    """A post, and where it matches."""

    highlighted_title = serializers.CharField(source="hit.title", read_only=True, help_text=_HTML)
    snippet = serializers.CharField(source="hit.snippet", read_only=True, help_text=_HTML)
    found_by = serializers.SerializerMethodField(
        help_text="With `meaning`, the post lacks the words, and `snippet` is its closest passage."
    )

    class Meta(PostSerializer.Meta):
        fields = [*PostSerializer.Meta.fields, "highlighted_title", "snippet", "found_by"]

    def get_found_by(self, post: Any) -> Literal["words", "meaning"]:
        return "meaning" if post.hit.by_meaning else "words"

    def to_representation(self, hit: Any) -> dict[str, Any]:
        hit.post.hit = hit
        return super().to_representation(hit.post)


class HitPagination(Pagination):
    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        paginated = super().get_paginated_response_schema(schema)
        text = {"type": "string"}
        fields = {"value": text, "name": text, "posts": {"type": "integer"}}
        choices = {"type": "array", "items": {"type": "object", "properties": fields}}
        paginated["properties"] |= {
            "has_more": {"type": "boolean", "description": "More may match than `count`."},
            "partial": {"type": "boolean", "description": "Only parts of the words were found."},
            "did_you_mean": text | {"nullable": True},
            "corrected": {"type": "boolean", "description": "These are `did_you_mean`'s results."},
            "facets": {
                "type": "object",
                "properties": dict.fromkeys(_FACETS, choices),
            },
        }
        return paginated


class _SearchingView(ApiView):
    def check_throttles(self, request: Request) -> None:
        super().check_throttles(request)
        if wait := seconds_to_wait(request, "search"):
            raise Throttled(wait)


def _parameters(serializer: type[serializers.Serializer[None]], request: Request) -> dict[str, Any]:
    asked = serializer(data=request.query_params)
    asked.is_valid(raise_exception=True)
    return asked.validated_data


class SearchView(_SearchingView):
    serializer_class = HitSerializer
    pagination_class = HitPagination

    @extend_schema(parameters=[SearchSerializer], responses=HitSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The posts that match and that the caller may see, with counts for each filter."""
        answer = Answer(self.reader, **_parameters(SearchSerializer, request))
        paginator: Any = self.paginator
        hits = answer.hits(paginator.paginate_queryset(answer.results.ids, request, self))
        answer.count_once(paginator.page.number)
        response = self.get_paginated_response(self.get_serializer(hits, many=True).data)
        response.data |= {
            "has_more": answer.results.is_cut_short,
            "partial": answer.results.is_partial,
            "did_you_mean": answer.correction() or None,
            "corrected": bool(answer.results.corrected_to),
            "facets": {
                kind: [choice._asdict() for choice in choices]
                for kind, choices in answer.choices().items()
            },
        }
        return response


class SuggestedPostSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    url = PageUrlField()


class SearchSuggestionsSerializer(serializers.Serializer[Any]):
    queries = serializers.ListField(child=serializers.CharField())
    posts = SuggestedPostSerializer(many=True)


class SuggestionsView(_SearchingView):
    serializer_class = SearchSuggestionsSerializer

    @extend_schema(parameters=[TextSerializer])
    def get(self, request: Request) -> Response:
        """For a search that is still being typed: ways to finish it, and the best posts."""
        text, searcher = _parameters(TextSerializer, request)["q"], searcher_for(self.reader)
        suggestions = {
            "queries": searcher.speller.completions(text, SUGGESTED_QUERIES),
            "posts": searcher.posts_while_typing(text, SUGGESTED_POSTS),
        }
        return Response(self.get_serializer(suggestions).data)


class ReportDaysSerializer(serializers.Serializer[None]):
    days = serializers.IntegerField(min_value=1, max_value=DAYS_KEPT, default=30)


class QueryCountSerializer(serializers.Serializer[Any]):
    query = serializers.CharField()
    searches = serializers.IntegerField()
    misses = serializers.IntegerField(help_text="How many of them found nothing.")


class QueryReportSerializer(serializers.Serializer[Any]):
    days = serializers.IntegerField()
    searches = serializers.IntegerField()
    misses = serializers.IntegerField()
    top = QueryCountSerializer(many=True)
    found_nothing = QueryCountSerializer(many=True)


class ReportView(ApiView):
    serializer_class = QueryReportSerializer
    permission_classes = [IsAdminUser]

    @extend_schema(parameters=[ReportDaysSerializer])
    def get(self, request: Request) -> Response:
        """For staff: the top queries, and those that found nothing."""
        report = query_report(**_parameters(ReportDaysSerializer, request))
        return Response(self.get_serializer(report).data)
