from collections.abc import Iterable

from django import template

from recommend import tallies
from recommend.reasons import Suggestion

register = template.Library()


@register.simple_tag
def count_impressions(suggestions: Iterable[Suggestion]) -> str:
    tallies.count("impressions", [(one.place, one.slot) for one in suggestions])
    return ""


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def click_rate(slot: dict[str, int]) -> str:
    return percent(slot["clicks"] / slot["impressions"]) if slot["impressions"] else "–"
