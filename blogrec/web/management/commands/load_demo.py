import json
import secrets
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management.base import CommandError
from django.db import transaction

from blogrec.accounts.models import User
from blogrec.core.commands import Command as BaseCommand
from blogrec.web.demo import content

ADMIN = "demo-admin"
_ROLES = {content.READER: "reader", "demo-programming-en": "author", ADMIN: "staff"}


class Command(BaseCommand):
    help = "Add generated demo content, once, and print its logins."

    def handle(self, **_: Any) -> None:
        logins = settings.HOME / "demo-logins.json"
        if not User.objects.filter(username=ADMIN, is_superuser=True).exists():
            if taken := User.objects.filter(username__in=_ROLES).first():
                raise CommandError(f"The demo needs the user name {taken}, which is taken.")
            passwords = {name: secrets.token_urlsafe(12) for name in _ROLES}
            logins.touch(mode=0o600)
            logins.write_text(json.dumps(passwords))
            _install(passwords)
        self.stdout.write("The demo's posts and readers are generated. Sign in as:")
        saved = json.loads(logins.read_text()) if logins.exists() else {}
        for user in User.objects.filter(username__in=_ROLES).order_by("-username"):
            password = saved.get(user.username, "")
            shown = password if user.check_password(password) else "(password was changed)"
            self.stdout.write(f"  {_ROLES[user.username]:8}{user.username:22}{shown}")


@transaction.atomic
def _install(passwords: dict[str, str]) -> None:
    content.add_content()
    User.objects.create_superuser(ADMIN)
    # Lower layers first, since each app's `demo.add_content` may build on theirs.
    for app in reversed(list(apps.get_app_configs())):
        if (Path(app.path) / "demo.py").exists():
            import_module(f"{app.name}.demo").add_content()
    for user in User.objects.filter(username__in=passwords):
        user.set_password(passwords[user.username])
        user.save()
