"""How the site finds what each installed app adds to it."""

from importlib import import_module
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule


def routes(name: str) -> list[Any]:
    """The `urlpatterns`, or the `api_patterns` under /api/v1/, of every app's `web/urls.py`."""
    found: list[Any] = []
    for app in apps.get_app_configs():
        if module_has_submodule(app.module, "web.urls"):
            found += getattr(import_module(f"{app.name}.web.urls"), name, [])
    return found
