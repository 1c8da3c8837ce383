"""A home and a backup that the first release made open whole in the current code."""

import json
import shutil
from dataclasses import dataclass

import pytest

from deploy.testing import MySQL, environments
from deploy.testing.site import CHECKOUT, Site
from tests.versions.scripts import run, run_script

pytestmark = pytest.mark.versions

RELEASE = "a94cd82"
# Stored values that an upgrade may change or drop. Any that users see needs a line in CHANGELOG.md.
REWRITTEN = {
    # Detected again, from the prose alone.
    "blog.post": {"language"},
    # Only tells processes to forget the pages they have kept.
    "blog.site": {"edition"},
}


@dataclass
class Old:
    site: Site
    author: dict
    seen: dict
    rows: dict

    @property
    def backup(self):
        return self.site.directory / "backup.zip"


def dumped(site):
    records = json.loads(run(site, "dumpdata", "--all"))
    return {(record["model"], str(record["pk"])): record["fields"] for record in records}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """The demo on SQLite, with every job's results, made by the release in its own environment."""
    folder = tmp_path_factory.mktemp("release")
    source = environments.unpack_commit(RELEASE, folder / "source")
    programs = environments.create(folder / "venv", f"{source}[mysql]")
    site = Site(folder / "site", program=[str(programs / "blogrec")])
    run(site, "migrate")
    run(site, "load_demo")
    author = run_script(site, "write")
    assert set(run_script(site, "run_jobs").values()) == {"succeeded"}
    old = Old(site, author, run_script(site, "visit", author=author), dumped(site))
    assert all(old.seen.values())
    run(site, "backup", old.backup)
    return old


@pytest.fixture(params=["sqlite", "mysql"])
def variables(request, tmp_path):
    if request.param == "sqlite":
        yield {}
        return
    server = MySQL(tmp_path / "mysql")
    server.start()
    yield {"DATABASE_URL": server.url}
    server.kill()


def assert_whole(site, old):
    """Migrations may add rows and fields, and change only those that are listed."""
    rows = dumped(site)
    assert not old.rows.keys() - rows.keys()
    changed = {
        (model, name)
        for (model, key), fields in old.rows.items()
        for name, value in fields.items()
        if rows[model, key].get(name, ...) != value and name not in REWRITTEN.get(model, ())
    }
    assert not changed
    assert run_script(site, "visit", author=old.author) == old.seen


def test_a_home_of_the_release_opens_whole(old, variables, tmp_path):
    site = Site(tmp_path, variables, old.site.program)
    if variables:
        run(site, "restore", old.backup)
    else:
        shutil.copytree(old.site.home, site.home)
    site.program = CHECKOUT
    run(site, "migrate")
    assert_whole(site, old)
    assert set(run_script(site, "run_jobs").values()) <= {"succeeded", "skipped"}
    assert run_script(site, "visit", author=old.author) == old.seen


def test_a_backup_of_the_release_is_restored_whole(old, variables, tmp_path):
    site = Site(tmp_path, variables)
    run(site, "restore", old.backup)
    assert_whole(site, old)
