"""Backups that cross databases and versions."""

import json
import sqlite3
from contextlib import closing

import pytest

from deploy.testing.site import Site

pytestmark = pytest.mark.servers


def run(site, *arguments):
    result = site.command(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def dumped(site):
    """By Django's own serializer, which shares no code with `backup`."""
    records = json.loads(run(site, "dumpdata", "--all"))
    return {(record["model"], str(record["pk"])): record["fields"] for record in records}


def test_a_site_moves_to_mysql_and_back(tmp_path, mysql):
    old, back = Site(tmp_path / "old"), Site(tmp_path / "back")
    new = Site(tmp_path / "new", {"DATABASE_URL": mysql.url})
    run(old, "migrate")
    logins = run(old, "load_demo")
    run(old, "run_job", "recommend")
    rows, suggestions = dumped(old), run(old, "recommend", "--user=demo-reader")
    run(old, "backup", tmp_path / "sqlite.zip")

    # SQLite keeps text of any length; MySQL must refuse it rather than cut it.
    with closing(sqlite3.connect(old.home / "blogrec.sqlite3")) as database, database:
        database.execute("UPDATE blog_post SET title = ?", ["x" * 5000])
    run(old, "backup", tmp_path / "too-long.zip")
    refusal = new.command("restore", tmp_path / "too-long.zip")
    assert "blog_post" in refusal.stderr
    assert "too long for column 'title'" in refusal.stderr

    run(new, "restore", tmp_path / "sqlite.zip")
    assert dumped(new) == rows
    assert run(new, "recommend", "--user=demo-reader") == suggestions
    assert run(new, "load_demo") == logins
    assert (new.home / "secret-key").read_text() == (old.home / "secret-key").read_text()

    run(new, "backup", tmp_path / "mysql.zip")
    run(back, "restore", tmp_path / "mysql.zip")
    assert dumped(back) == rows


def test_an_older_backup_is_migrated_after_loading(tmp_path):
    old, new = Site(tmp_path / "old"), Site(tmp_path / "new")
    run(old, "migrate", "accounts")
    with closing(sqlite3.connect(old.home / "blogrec.sqlite3")) as database, database:
        database.execute("INSERT INTO auth_group (name) VALUES ('editors')")
    run(old, "backup", tmp_path / "old.zip")
    run(new, "restore", tmp_path / "old.zip")
    run(new, "migrate", "--check")
    assert dumped(new)["auth.group", "1"]["name"] == "editors"
