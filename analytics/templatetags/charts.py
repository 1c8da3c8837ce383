import json
from collections.abc import Mapping, Sequence

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
def chart(
    kind: str,
    labels: Sequence[object],
    series: Mapping[str, Sequence[object]],
    title: str,
    is_running: bool = False,
) -> SafeString:
    """A `line`, `bar` or `pie` for charts.js to draw. `comparison` dashes the second line.

    `is_running` says that the last point is still being counted.
    """
    spec = {
        "kind": kind,
        "isRunning": is_running,
        "labels": [str(label) for label in labels],
        "series": [{"name": str(name), "values": list(values)} for name, values in series.items()],
    }
    markup = (
        '<div class="chart chart-{}"><canvas role="img" aria-label="{}" data-chart="{}">'
        "</canvas></div>"
    )
    return format_html(markup, kind, title, json.dumps(spec, ensure_ascii=False))
