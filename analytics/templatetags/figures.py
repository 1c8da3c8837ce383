from urllib.parse import unquote

from django import template
from django.template.defaulttags import querystring
from django.utils.html import format_html

register = template.Library()


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


@register.filter
def readable_url(url: str) -> str:
    return unquote(url)


@register.simple_tag(takes_context=True)
def query_with(context: template.Context, changes: dict[str, str | None]) -> str:
    """As `querystring`, for parameters whose names are not known beforehand."""
    return querystring(context, None, **changes) or "?"


@register.simple_tag
def growth(count: int, before: int) -> str:
    return _change(round((count / before - 1) * 100), "{:,}%") if before else "–"


@register.simple_tag
def points(change: float | None) -> str:
    """A change of share, in percentage points."""
    return "–" if change is None else _change(round(change * 100, 1), "{:.1f}")


def _change(amount: float, form: str) -> str:
    style, sign = ("rise", "+") if amount > 0 else ("fall", "−") if amount < 0 else ("muted", "")
    return format_html('<span class="{}">{}{}</span>', style, sign, form.format(abs(amount)))
