"""`?language=` on lists and feeds."""

from typing import Any

from django.http import HttpRequest

from blogrec.core.languages import Language, language_named
from blogrec.webkit.site import lists_of


def asked_language(request: HttpRequest) -> str:
    """Empty for all. A page ignores a language that it doesn't know, as it does a bad page."""
    return language_named(request.GET.get("language", ""))


def language_query(language: str) -> str:
    return f"?language={language}" if language else ""


def filter_context(request: HttpRequest) -> dict[str, Any]:
    """For a list's template. The filter is offered only if the visitor has both to read."""
    language = asked_language(request)
    return {
        "languages": tuple(Language) if lists_of(request).is_bilingual() else (),
        "only_language": language,
        "language_query": language_query(language),
    }
