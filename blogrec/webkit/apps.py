from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out
from django.http import HttpRequest
from django.middleware.csrf import rotate_token


class WebkitConfig(AppConfig):
    name = "blogrec.webkit"

    def ready(self) -> None:
        user_logged_out.connect(_renew_token)


def _renew_token(request: HttpRequest, **_: Any) -> None:
    """As signing in does. By this, buttons.js knows that a page which Back brings is another's."""
    rotate_token(request)
