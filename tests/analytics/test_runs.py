import shutil
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from analytics import export, newcomers
from analytics.browsing import HitSearch
from analytics.models import Day, DayTally, Hit, logs_folder
from blogrec.core.models import JobState, Run
from blogrec.core.registry import JOBS
from tests.analytics.logs import BAIDU, View, at, by_sets, counted, report
from tests.factories import command
from worker.stages import Runner

DAY = "2024-05-17"


def test_nothing_to_count(db):
    assert counted() == counted() == {}
    assert [run.state for run in Run.objects.all()] == ["skipped", "succeeded"]


def test_the_5_second_task_and_the_job_agree(
    imported, tracked, metrics, django_assert_max_num_queries
):
    imported([View(at("2024-05-16")), View(at("2024-05-18"), "bob", "2", "::1")])
    counted()
    for hour, visitor in enumerate(["ann", "bob", "bob", "cat"]):
        tracked(f"{DAY}T0{hour}:00", visitor)
        JOBS["traffic"].refresh()
    tracked(DAY, "spider", "::2", BAIDU)
    JOBS["traffic"].refresh()
    with django_assert_max_num_queries(3):
        JOBS["traffic"].refresh()
    assert Day.objects.served(Run.objects.get().pk).get(date=DAY).hits == 5

    def everything():
        return report(), metrics(DAY), metrics(DAY, route="breakdown/", dimension="page")

    live = everything()
    assert live[0][DAY] == [4, 3, 4, 0, 2, 5, 1]
    assert live[0]["2024-05-18"] == [1, 1, 1, 1, 0, 1, 0]
    counted()
    assert everything() == live


def test_hits_that_commit_late_or_during_a_run_count_once(tracked, monkeypatch):
    late = tracked(DAY)
    Hit.objects.all().delete()
    tracked(DAY, "bob")
    run_stage = Runner.run_stage

    def while_running(*arguments):
        late.save()
        assert report()[DAY][0] == 2
        run_stage(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "run_stage", while_running)
        assert counted()[DAY][0] == 2
    assert counted()[DAY][0] == 2


def test_a_run_that_fails_after_loading_changes_nothing(imported, tracked, monkeypatch):
    imported([View(at(DAY))])
    counted()
    tracked(DAY, "bob")
    imported([View(at("2024-05-01"))])
    before = report()
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="switch step"):
        patch.setattr(Runner, "publish", lambda _: 1 / 0)
        counted()
    assert report() == before == {DAY: [2, 2, 2, 1, 2, 2, 0]}
    expected = {"2024-05-01": [1, 1, 1, 1, 1, 1, 0], DAY: [2, 2, 2, 0, 1, 2, 0]}
    assert counted() == counted() == expected
    assert Day.objects.count() == DayTally.objects.count() == 2


def test_a_stalled_run_takes_no_hits_from_the_one_that_overtook_it(tracked, monkeypatch):
    def stall(live):
        monkeypatch.undo()
        JobState.objects.update(lease_until=timezone.now() - timedelta(1))
        command("run_job", "traffic")
        tracked(DAY, "late")

    for visitor in range(10):
        tracked(DAY, str(visitor))
    monkeypatch.setattr(export, "drop_old_hits", stall)
    with pytest.raises(CommandError, match="took over"):
        counted()
    assert report()[DAY][0] == 11


def test_a_run_reads_and_writes_only_what_changed(imported, tracked):
    imported(View(at(DAY) - timedelta(days), f"v{days}") for days in range(50))
    counted()
    for visitor in range(4):
        tracked(DAY, str(visitor))
        assert counted()[DAY][4] == visitor + 2
        run = Run.objects.first()
        assert (run.records_in, run.records_out) == (1, 1)
    assert len(newcomers.segment_ids(run)) <= 3
    counted()
    assert Run.objects.first().state == "skipped"


def test_a_new_time_zone_or_lost_job_files_bring_a_recount(imported, tracked, settings):
    imported([View(at(f"{DAY}T20:00"))])
    assert list(counted()) == [DAY]
    settings.TIME_ZONE = "Asia/Shanghai"
    assert list(counted()) == ["2024-05-18"]
    shutil.rmtree(settings.JOB_FOLDER)
    tracked("2024-05-19")
    assert list(report()) == ["2024-05-18"]
    assert counted() == {"2024-05-18": [1, 1, 1, 1, 1, 1, 0], "2024-05-19": [1, 1, 1, 0, 0, 1, 0]}


def test_retention_drops_raw_hits_and_leaves_every_figure_right(
    imported, tracked, settings, metrics
):
    def view(days_ago, visitor):
        return View(timezone.now() - timedelta(days_ago), visitor, f"{days_ago}{visitor}")

    old, mixed = [view(40, "ann"), view(30, "bob")], [view(30, "cat"), view(2, "ann")]
    live = view(20, "dan")
    imported(old)
    imported(mixed)
    tracked(live.time, live.visitor)
    counted()
    assert counted() == by_sets([*old, *mixed, live])
    assert len(HitSearch().newest(10)) == 5

    settings.TRAFFIC_RETENTION_DAYS = 7
    assert counted() == counted("--force") == by_sets([*old, *mixed, live])
    assert [hit["session"] for hit in HitSearch().newest(10)] == ["2ann"]
    assert len(list(logs_folder().glob("*.parquet"))) == 1

    assert "added 0 hits" in imported(old)
    imported(late := [view(50, "cat"), view(30, "bob"), view(30, "eve")])
    everything = by_sets([*old, *mixed, live, *late])
    assert counted() == everything
    settings.TRAFFIC_RETENTION_DAYS = 0
    assert counted("--force") == everything
    assert metrics(min(everything), max(everything))["totals"]["uv"] == 5


def test_hashed_addresses_are_not_stored_but_are_counted_and_found(
    imported, tracked, settings, staff
):
    tracked("2024-05-16", address="198.51.100.9")
    Hit.objects.update(address="")
    settings.TRAFFIC_HASH_ADDRESSES = True
    hashed = tracked(DAY, address="198.51.100.9").address
    imported([View(at(DAY), address="::ffff:198.51.100.9"), View(at(DAY), address="::1")])
    assert [row[3] for row in counted().values()] == [1, 1]
    assert "198.51" not in str(HitSearch().newest(10))
    for text in ("198.51.100.9", hashed):
        assert len(staff.get("/api/v1/metrics/hits/", {"address": text}).json()["results"]) == 3
    settings.SECRET_KEY = "another site's"
    assert tracked(DAY, address="198.51.100.9").address != hashed
