"""The Simplified Chinese catalog. Extracting needs GNU gettext."""

from contextlib import chdir
from pathlib import Path

import polib
from django.core.management import call_command
from django.test import override_settings

PATH = Path("blogrec/locale/zh_Hans/LC_MESSAGES/django.po")
PACKAGES = ["blogrec", "recommend", "analytics", "search", "worker"]


def extract(root: Path) -> None:
    """Brings the .po file in line with the strings in the code and templates under `root`."""
    others = [f"--ignore={path.name}/*" for path in root.iterdir() if path.name not in PACKAGES]
    options = ["--locale=zh_Hans", "--no-location", "--no-obsolete", *others]
    with chdir(root), override_settings(LOCALE_PATHS=[root / PATH.parents[2]]):
        call_command("makemessages", *options, verbosity=0)
    catalog = polib.pofile(str(root / PATH), wrapwidth=0)
    # Sorted and undated, so that moving code changes nothing and branches merge well.
    catalog.sort(key=lambda entry: (entry.msgid, entry.msgctxt or ""))
    catalog.header, catalog.metadata_is_fuzzy = "", []
    catalog.metadata = {
        "Language": "zh_Hans",
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=1; plural=0;",
    }
    catalog.save()
    catalog.save_as_mofile(str(root / PATH.with_suffix(".mo")))


def untranslated(root: Path) -> list[str]:
    return [entry.msgid for entry in polib.pofile(str(root / PATH)) if not entry.translated()]
