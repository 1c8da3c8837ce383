from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from blogrec.blog.lists import Lists
from blogrec.webkit.api.base import ApiView


class MonthSerializer(serializers.Serializer[Any]):
    month = serializers.CharField(help_text="Such as 2026-03, for `posts/?month=`.")
    post_count = serializers.IntegerField()


class ArchiveView(ApiView):
    serializer_class = MonthSerializer

    @extend_schema(responses=MonthSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Months that have posts, newest first."""
        counts = Lists(self.reader.viewer).months()
        months: Any = [{"month": f"{month:%Y-%m}", "post_count": count} for month, count in counts]
        return self.get_paginated_response(self.paginate_queryset(months))
