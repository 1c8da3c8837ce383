from typing import Any

from django.db import models
from django.http import QueryDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

from blogrec.core.languages import Language, language_named


@extend_schema_field(OpenApiTypes.URI)
class PageUrlField(serializers.ReadOnlyField):
    """Where the object's page is on the site."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(source="get_absolute_url", **kwargs)

    def to_representation(self, value: str) -> str:
        return self.context["request"].build_absolute_uri(value)


class TextField(serializers.CharField):
    """Refuses numbers, so that an id sent as a tag cannot start a tag of that name."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class LanguageField(serializers.ChoiceField):
    """Takes any spelling of a language, and `others`. Blank, null and `auto` undo a choice."""

    def __init__(self, *others: str, **options: Any) -> None:
        choices = [*Language.values, "auto", *others]
        options |= {"required": False, "allow_blank": True, "allow_null": True}
        super().__init__(choices, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if isinstance(data, str):
            data = language_named(data) or data
        code = super().run_validation(data)
        return "" if code in (None, "auto") else code


class FlagField(serializers.BooleanField):
    """Only a form, which has nothing but text, may spell true and false in words."""

    # One that a form leaves out is not given, where DRF would take it for an unticked box.
    default_empty_html = empty

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool) and not isinstance(self.root.initial_data, QueryDict):
            self.fail("invalid")
        return super().to_internal_value(data)


# For model serializers that take input.
STRICT_FIELD_MAPPING = {
    **serializers.ModelSerializer.serializer_field_mapping,
    models.CharField: TextField,
    models.TextField: TextField,
}
