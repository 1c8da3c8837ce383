"""Each app's Simplified Chinese catalog. Extracting needs GNU gettext."""

from contextlib import chdir
from pathlib import Path

import polib
from django.core.management import call_command

CATALOG = Path("locale/zh_Hans/LC_MESSAGES/django.po")


def extract(app_folder: Path) -> None:
    """Bring the app's .po file in line with the strings in its code and templates."""
    (app_folder / "locale").mkdir(exist_ok=True)
    inner_apps = [f"--ignore={path.parent.name}/*" for path in app_folder.glob("*/apps.py")]
    options = ["--locale=zh_Hans", "--no-location", "--no-obsolete", *inner_apps]
    with chdir(app_folder):
        call_command("makemessages", *options, verbosity=0)
    if not (path := app_folder / CATALOG).exists():
        return
    catalog = polib.pofile(str(path), wrapwidth=0)
    # No dates, so that extracting again changes nothing.
    catalog.header, catalog.metadata_is_fuzzy = "", []
    catalog.metadata = {
        "Language": "zh_Hans",
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=1; plural=0;",
    }
    catalog.save()


def compile_catalog(path: Path) -> None:
    polib.pofile(str(path)).save_as_mofile(str(path.with_suffix(".mo")))


def untranslated(path: Path) -> list[str]:
    entries = polib.pofile(str(path))
    return [entry.msgid for entry in entries if not entry.obsolete and not entry.translated()]
