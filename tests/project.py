from pathlib import Path

from django.apps import apps
from django.conf import settings


def project_apps():
    """The installed apps whose code is in this repository."""
    return [
        app
        for app in apps.get_app_configs()
        if Path(app.path) == settings.CODE_ROOT.joinpath(*app.name.split("."))
    ]
