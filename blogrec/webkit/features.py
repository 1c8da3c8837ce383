"""The groups of pages and API routes that are apps of their own, with their own translations."""

from importlib import import_module
from typing import Any

FEATURES = ["suggestions", "friends", "search", "dashboards", "phones", "community", "transfer"]


def routes(name: str) -> list[Any]:
    """Every feature's `urlpatterns` or `api_patterns`."""
    modules = [import_module(f"blogrec.web.{feature}.urls") for feature in FEATURES]
    return [route for module in modules for route in getattr(module, name)]
