import shutil

import polib
import pytest
from django.conf import settings
from django.utils import translation

from blogrec.core import catalog
from blogrec.transfer.report import Total


def texts(entries):
    return {(entry.msgctxt, entry.msgid): (entry.msgstr, entry.msgstr_plural) for entry in entries}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed")
def test_every_string_is_translated(tmp_path):
    skipped = shutil.ignore_patterns("static", "__pycache__")
    for package in catalog.PACKAGES:
        shutil.copytree(settings.CODE_ROOT / package, tmp_path / package, ignore=skipped)
    catalog.extract(tmp_path)
    assert catalog.untranslated(tmp_path) == [], "Run: python manage.py translate"


def test_the_compiled_catalog_matches_its_source():
    path = settings.CODE_ROOT / catalog.PATH
    assert texts(polib.mofile(str(path.with_suffix(".mo")))) == texts(polib.pofile(str(path)))


def test_a_word_with_two_senses_has_both():
    with translation.override("zh-hans"):
        assert (Total.PAGES.label, translation.pgettext("of a list", "Pages")) == ("页面", "分页")
