"""What the search page and its API route share: the parameters, and answering them."""

from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from blogrec.behavior.queries import mark_reactions
from blogrec.behavior.readers import Reader
from blogrec.webkit.api.fields import LanguageField
from search.actions import count_query
from search.filters import Choice, Filters, count_choices
from search.models import QUERY_LENGTH

if TYPE_CHECKING:
    from search.queries import Hit, Searcher

_DAY_ERRORS = {"invalid": _("Write dates as 2025-12-31.")}


class TextSerializer(serializers.Serializer[None]):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=QUERY_LENGTH,
        error_messages={"max_length": _("A search can have up to {max_length} characters.")},
        help_text='Words, `"a phrase"`, `-excluded` and `prefix*`.',
    )


class SearchSerializer(TextSerializer):
    category = serializers.CharField(default="", allow_blank=True, help_text="Slug or name.")
    tag = serializers.CharField(default="", allow_blank=True, help_text="Slug or name.")
    author = serializers.CharField(default="", allow_blank=True, help_text="Username.")
    language = LanguageField()
    since = serializers.DateField(required=False, error_messages=_DAY_ERRORS)
    until = serializers.DateField(required=False, error_messages=_DAY_ERRORS, help_text="Included.")
    sort = serializers.ChoiceField(["relevance", "date"], default="relevance")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "since" in attrs and "until" in attrs and attrs["since"] > attrs["until"]:
            raise serializers.ValidationError({"until": _("The period ends before it begins.")})
        return attrs


def searcher_for(reader: Reader) -> "Searcher":
    # Imported late: the engine brings numpy and a Chinese dictionary.
    from search.queries import Searcher

    return Searcher(reader.viewer)


class Answer:
    def __init__(self, reader: Reader, q: str, sort: str, **filters: Any) -> None:
        self.reader, self.text, self.filters = reader, q, Filters(**filters)
        self.searcher, self.by_date = searcher_for(reader), sort == "date"
        self.results = self.searcher.search(q, filters=self.filters, newest_first=self.by_date)

    def hits(self, ids: list[int]) -> list["Hit"]:
        hits = self.searcher.hits(self.results, ids)
        mark_reactions(self.reader, [hit.post for hit in hits])
        return hits

    def choices(self) -> dict[str, list[Choice]]:
        return count_choices(self.searcher.visible, self.results.ids)

    def correction(self) -> str:
        if self.results.corrected_to:
            return self.results.corrected_to
        offered = self.searcher.speller.correction(self.text)
        return offered.text if offered else ""

    def count_once(self, page_number: int) -> None:
        """Turning a page, narrowing and sorting are not new searches."""
        if self.text and page_number == 1 and not (self.filters or self.by_date):
            count_query(self.text, found=bool(self.results.ids))
