from typing import Any

from django.conf import settings
from rest_framework import serializers
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request

MAX_PAGE_SIZE = 100


class PageSizeSerializer(serializers.Serializer[None]):
    page_size = serializers.IntegerField(min_value=1, required=False)


class Pagination(PageNumberPagination):
    page_size_query_param = "page_size"
    page_size_query_description = f"Rows on a page. More than {MAX_PAGE_SIZE} gives that many."

    def get_page_size(self, request: Request) -> int:
        asked = PageSizeSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        return min(asked.validated_data.get("page_size", settings.PAGE_SIZE), MAX_PAGE_SIZE)

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        parameters = super().get_schema_operation_parameters(view)
        return [each | {"schema": {"type": "integer", "minimum": 1}} for each in parameters]
