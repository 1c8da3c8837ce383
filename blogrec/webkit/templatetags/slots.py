"""Places in shared pages that features fill, each with its `templates/LABEL/slots/NAME.html`."""

from functools import cache
from pathlib import Path

from django import template
from django.apps import apps
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str, **values: object) -> SafeString:
    assert context.template
    with context.push(values):
        fillers = map(context.template.engine.get_template, _fillers(name))
        return SafeString("".join(filler.render(context) for filler in fillers))


@cache
def _fillers(name: str) -> list[str]:
    names = {app.path: f"{app.label}/slots/{name}.html" for app in apps.get_app_configs()}
    return [name for folder, name in names.items() if Path(folder, "templates", name).exists()]
