import json
import subprocess
import sys
import threading
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import OperationalError, connection

from blogrec.accounts.models import User
from blogrec.blog.actions import update_post
from blogrec.blog.models import Post
from blogrec.core.models import Run
from recommend.models import UserList
from tests.factories import command, favorite, like, make_post, make_user
from worker import home_lock
from worker.backup import rows, scratch

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def home(settings, tmp_path):
    settings.HOME = tmp_path / "home"
    (settings.HOME / "uploads").mkdir(parents=True)
    (settings.HOME / "uploads" / "图.png").write_bytes(b"\x89PNG\x00")
    (settings.HOME / "secret-key").write_text("old key")
    (settings.HOME / "secret-key").chmod(0o600)
    return settings.HOME


@pytest.fixture
def backup(home, tmp_path):
    post = make_post("上线🚀𠮷", body="100% 'a'\\\n\u2028\r\n", category="C#")
    update_post(post, title="下线", slug="moved")
    like(make_user("José"), post)
    favorite(make_user("jose"), post)
    Run.objects.create(job="recommend", details={"词": [1, 0.1, None]})
    UserList.objects.create(run_id=2**40, first_user=0, packed=bytes(range(256)), ends=b"")
    command("backup", tmp_path / "site.zip")
    return tmp_path / "site.zip"


def everything(home):
    tables = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }
    return tables, {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def move_on(home):
    Post.objects.all().delete()
    make_post("Later")
    (home / "uploads" / "图.png").rename(home / "uploads" / "later.png")
    (home / "secret-key").write_text("new key")


def rewrite(backup, member, change):
    with ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = change(members.get(member))
    with ZipFile(backup, "w") as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)


def with_migrations(change):
    def edit(content):
        manifest = json.loads(content)
        return json.dumps(manifest | {"migrations": change(manifest["migrations"])})

    return edit


def test_a_round_trip_brings_back_every_row_and_file(home, backup):
    (home / "lock").touch()
    before = everything(home)
    move_on(home)
    command("restore", backup, "--replace")
    assert everything(home) == before
    assert {path.stat().st_mode & 0o777 for path in (backup, home / "secret-key")} == {0o600}
    assert make_post("After").pk > before[0]["blog.Post"][0]["id"]


def test_writes_during_a_backup_go_through_and_stay_out_of_it(home, tmp_path, monkeypatch):
    post, reader = make_post(), make_user()
    dump = rows.dump

    def write():
        like(reader, post)
        (home / "uploads" / "图.png").unlink(missing_ok=True)
        connection.close()

    def dump_after_a_write(model):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join(20)
        assert not writer.is_alive()
        return dump(model)

    monkeypatch.setattr(rows, "dump", dump_after_a_write)
    path = command("backup", tmp_path).strip()
    assert Post.objects.get().like_count == 1
    command("restore", path, "--replace")
    assert (Post.objects.get().like_count, reader.event_set.count()) == (0, 0)
    assert (home / "uploads" / "图.png").read_bytes() == b"\x89PNG\x00"


def test_a_bad_backup_changes_nothing(home, backup):
    good = backup.read_bytes()
    move_on(home)
    (home / "lock").touch()
    before = everything(home)
    events = "tables/behavior_event.jsonl"
    for member, change, cause in [
        (events, lambda text: text.splitlines(True)[0], "behavior_event has 1 of its 2 rows"),
        (events, lambda text: text.splitlines(True)[0] * 2, "refused a row of behavior_event"),
        (events, lambda text: text[:-5], "damaged"),
        (events, lambda _: None, "damaged"),
        ("files/secret-key", lambda _: None, "1 of its 2 files"),
        ("manifest.json", lambda _: None, "not a blogrec backup"),
        ("manifest.json", with_migrations(lambda all: [*all, ["blog", "9999"]]), "newer blogrec"),
        ("manifest.json", with_migrations(lambda all: all[:-1]), "older blogrec"),
    ]:
        backup.write_bytes(good)
        rewrite(backup, member, change)
        with pytest.raises(CommandError, match=f"{cause}.*Nothing was restored"):
            command("restore", backup, "--replace")
        assert everything(home) == before
    backup.write_bytes(good[: len(good) // 2])
    with pytest.raises(CommandError, match="damaged"):
        command("restore", backup, "--replace")


def test_a_failed_commit_puts_the_old_files_back(home, backup, monkeypatch):
    move_on(home)

    def lose_the_database():
        monkeypatch.undo()
        raise OperationalError("connection lost")

    monkeypatch.setattr(connection, "commit", lose_the_database)
    with pytest.raises(CommandError, match="connection lost"):
        command("restore", backup, "--replace")
    connection.close()
    assert (home / "secret-key").read_text() == "new key"
    assert Post.objects.get().title == "Later"


def test_nothing_is_overwritten_unasked(home, backup):
    with pytest.raises(CommandError, match="--replace"):
        command("restore", backup)
    with home_lock.held(), pytest.raises(CommandError, match="Stop it first"):
        command("restore", backup, "--replace")
    with pytest.raises(CommandError, match="already exists"):
        command("backup", backup)
    with pytest.raises(CommandError, match="outside the home"):
        command("backup", home)
    assert User.objects.count() == 3


def test_what_the_site_rebuilds_is_left_out(home, tmp_path):
    kept = "jobs/recommend/7/output/lists/part-00000"
    for name in (kept, "jobs/recommend/8/input/0", "cache/0/cache.db", "broker.sqlite3"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    with ZipFile(command("backup", tmp_path).strip()) as archive:
        files = {name for name in archive.namelist() if name.startswith("files/")}
    assert files == {f"files/{kept}", "files/secret-key", "files/uploads/图.png"}


def test_a_backup_removes_what_a_killed_one_left_but_not_a_living_ones(home, tmp_path):
    code = (
        "import os, sys, pathlib; from worker.backup.scratch import folder_in\n"
        "with folder_in(pathlib.Path(sys.argv[1]), sys.argv[2]): os.kill(os.getpid(), 9)"
    )
    for place in ((tmp_path, ".partial-"), (home, "tmp-backup-")):
        subprocess.run([sys.executable, "-c", code, *place], check=False)
    (tmp_path / ".partial-of-someone-else").mkdir()
    assert len([*tmp_path.glob(".partial-*"), *home.glob("tmp*")]) == 3
    command("backup", tmp_path / "first.zip")
    assert [*tmp_path.glob(".partial-*"), *home.glob("tmp*")] == [
        tmp_path / ".partial-of-someone-else"
    ]
    with scratch.folder_in(tmp_path, ".partial-") as living:
        command("backup", tmp_path / "second.zip")
        assert living.exists()
