import shutil
from pathlib import Path

import polib
import pytest

from blogrec.core import catalogs
from tests.web.project import project_apps

every_app = pytest.mark.parametrize(
    "folder", [pytest.param(Path(app.path), id=app.label) for app in project_apps()]
)


def texts(entries):
    return {(entry.msgctxt, entry.msgid): (entry.msgstr, entry.msgstr_plural) for entry in entries}


@every_app
@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed")
def test_every_string_is_translated(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "app", ignore=shutil.ignore_patterns("static"))
    catalogs.extract(copy)
    path = copy / catalogs.CATALOG
    missing = catalogs.untranslated(path) if path.exists() else []
    assert missing == [], f"Run: python manage.py translate {folder}"


def test_compiled_catalogs_match_their_sources():
    paths = [Path(app.path) / catalogs.CATALOG for app in project_apps()]
    assert any(path.exists() for path in paths)
    for path in filter(Path.exists, paths):
        compiled = polib.mofile(str(path.with_suffix(".mo")))
        assert texts(compiled) == texts(polib.pofile(str(path))), path
