from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from blogrec.blog.actions import delete_post, update_post
from blogrec.blog.models import Post, Tag
from blogrec.core.models import JobState, Run
from search import delta, export, load, source, upkeep
from search.models import ChangedPost, Index, IndexRow
from tests.factories import command, make_post
from tests.search.asking import found, rebuild, tick

pytestmark = pytest.mark.django_db


def test_an_empty_site_builds_and_then_follows_its_posts():
    assert found("anything") == []
    rebuild()
    assert found("anything") == []
    make_post("Anything")
    tick()
    assert found("anything") == ["Anything"]


def test_index_and_delta_find_what_a_rebuild_finds():
    edited, deleted, _ = (make_post(t, tags=["pets"]) for t in ["cat 死锁", "cat bird", "dog 锁"])
    rebuild()
    update_post(edited, title="fish 排查", body="")
    delete_post(deleted)
    make_post("catfish 死锁")
    Tag.objects.update(name="animals")
    tick()
    expected = {
        "cat": {"catfish 死锁"},
        "fish": {"fish 排查"},
        "锁": {"dog 锁", "catfish 死锁"},
        "bird": set(),
        "pets": set(),
        "animals -dog": {"fish 排查"},
    }
    assert {query: set(found(query)) for query in expected} == expected
    rebuild()
    assert {query: set(found(query)) for query in expected} == expected


def test_edits_during_a_rebuild_are_found_throughout(monkeypatch):
    post = make_post("first", body="")
    rebuild()
    update_post(post, title="second")
    read_parts = load.read_parts

    def edit_while_loading(folder):
        update_post(post, title="third")
        make_post("late")
        tick()
        assert found("third") == ["third"]
        return read_parts(folder)

    monkeypatch.setattr(load, "read_parts", edit_while_loading)
    rebuild()
    assert [found(word) for word in ["first", "second", "third", "late"]] == [
        [],
        [],
        ["third"],
        ["late"],
    ]


def test_a_change_that_commits_late_is_not_missed():
    slow, _ = make_post("before", body=""), make_post("newest")
    Post.objects.filter(pk=slow.pk).update(updated_at=timezone.now() - timedelta(days=3))
    rebuild()
    tick()
    Post.objects.filter(pk=slow.pk).update(
        title="later", updated_at=timezone.now() - timedelta(days=2)
    )
    tick()
    assert found("later") == ["later"]


def test_a_tick_with_nothing_to_do_reads_no_post_and_writes_nothing(monkeypatch):
    make_post()
    tick()
    before = list(Index.objects.values()), list(ChangedPost.objects.values())
    monkeypatch.delattr(source, "Snapshot")
    tick()
    assert (list(Index.objects.values()), list(ChangedPost.objects.values())) == before


def test_the_slower_of_two_ticks_does_not_store_older_text(monkeypatch):
    post, analyzed = make_post("older", body=""), delta._analyzed

    def overtaken(*arguments):
        rows = list(analyzed(*arguments))
        monkeypatch.setattr(delta, "_analyzed", analyzed)
        update_post(post, title="newer")
        tick()
        return rows

    monkeypatch.setattr(delta, "_analyzed", overtaken)
    tick()
    assert (found("older"), found("newer")) == ([], ["newer"])


def test_many_changes_ask_for_a_rebuild_and_the_latest_are_found_first(monkeypatch):
    for name, value in {"REBUILD_PAST": 2, "MOST_POSTS": 2, "_ROUND_LENGTH": 1}.items():
        monkeypatch.setattr(delta, name, value)
    for title in ["note one", "note two", "note three"]:
        make_post(title)
    tick()
    assert found("note") == ["note three"]
    tick()
    tick()
    assert set(found("note")) == {"note two", "note three"}
    assert JobState.objects.get(name="search-index").requested


def test_shards_and_partitions_do_not_change_the_index(monkeypatch):
    for number in range(5):
        make_post(f"第{number}篇 post", body="数据库 words " * number)

    def rows():
        command("run_job", "search-index", "--force")
        live = IndexRow.objects.filter(run_id=Run.objects.first().pk)
        return {name: bytes(data) for name, data in live.values_list("name", "data")}

    whole = rows()
    monkeypatch.setattr(export, "_SHARD_BYTES", 100)
    monkeypatch.setattr(export, "_PARTITION_BYTES", 20)
    assert rows() == whole != {}


def test_an_unchanged_site_skips_the_run_and_old_rows_go():
    make_post()
    tick()
    rebuild()
    make_post("Another")
    rebuild()
    rebuild()
    skipped, live, _ = Run.objects.filter(job="search-index")
    assert skipped.state == "skipped"
    assert set(IndexRow.objects.values_list("run_id", flat=True)) == {live.pk}
    assert (Index.objects.get().run, ChangedPost.objects.count()) == (live.pk, 0)


def test_a_large_site_rebuilds_only_after_many_changes_and_ranks_alike_till_then(monkeypatch):
    monkeypatch.setattr(upkeep, "_FEW_POSTS", 0)
    monkeypatch.setattr(upkeep, "_MOST_CHANGED_SHARE", 0.5)
    posts = [make_post(f"Note {n}", body=word) for n, word in enumerate(["cat"] * 3 + ["dog"] * 4)]
    rebuild()
    rows = list(IndexRow.objects.values_list("pk", flat=True))
    # Were their older texts counted too, cats would no longer be the rarer.
    for post in posts[:3]:
        update_post(post, title=post.title.replace("Note", "Memo"))
    rebuild()
    assert Run.objects.first().state == "skipped"
    assert list(IndexRow.objects.values_list("pk", flat=True)) == rows
    before = [found(query) for query in ("cat dog", "memo", "note")]
    assert [title[:4] for title in before[0]] == ["Memo"] * 3 + ["Note"] * 4
    command("run_job", "search-index", "--force")
    assert [found(query) for query in ("cat dog", "memo", "note")] == before

    for post in posts[:4]:
        delete_post(post)
    rebuild()
    assert Run.objects.first().state == "succeeded"
    make_post("One more")
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        rebuild()
    assert Run.objects.first().state == "succeeded"
