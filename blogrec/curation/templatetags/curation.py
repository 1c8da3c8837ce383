from django import template

from blogrec.curation.models import Series
from blogrec.curation.queries import series_visible_to

register = template.Library()


@register.simple_tag(takes_context=True)
def newest_series(context: template.Context) -> list[Series]:
    return list(series_visible_to(context["request"].user)[:6])
