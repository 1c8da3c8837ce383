from django import template

register = template.Library()


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def click_rate(slot: dict[str, int]) -> str:
    return percent(slot["clicks"] / slot["impressions"]) if slot["impressions"] else "–"
