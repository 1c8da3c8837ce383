from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.http import HttpRequest
from django.middleware.csrf import rotate_token


class WebConfig(AppConfig):
    name = "blogrec.web"

    def ready(self) -> None:
        from blogrec.behavior import pending_favorite as wishes

        user_logged_in.connect(wishes.grant)
        user_logged_out.connect(_renew_token)


def _renew_token(request: HttpRequest, **_: Any) -> None:
    """As signing in does. By this, buttons.js knows that a page which Back brings is another's."""
    rotate_token(request)
