"""The tracker and an access log of the same days."""

import random
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError

from analytics.models import Hit, LogImport, Rollup, logs_folder
from tests.analytics.logs import BAIDU, IPHONE, View, access, at, by_sets, counted, report
from tests.factories import command

DAY = "2024-05-17"


@pytest.fixture(autouse=True)
def the_day_after():
    with time_machine.travel(at("2024-05-19")):
        yield


def views(count=100):
    """The first is reported just after midnight, and logged just before."""
    dice = random.Random(0)
    people = [dice.randrange(20) for _ in range(count)]
    seconds = [0, *(dice.randrange(86_400) for _ in range(count - 1))]
    return [
        View(at(DAY) + timedelta(seconds=second), f"v{who}", f"s{who}", f"192.0.2.{who}")
        for who, second in zip(people, seconds, strict=True)
    ]


def logged(seen):
    return [access(str(view.time - timedelta(seconds=2)), view.address) for view in seen]


def take_back(index):
    command("undo_import", "log", LogImport.objects.order_by("pk")[index].pk)


@pytest.mark.parametrize("order", ["tracker, log", "log, tracker", "together"])
def test_100_views_stay_100(imported, tracked, metrics, order):
    steps = {
        "tracker": lambda: [tracked(view.time, view.visitor, view.address) for view in views()],
        "log": lambda: imported(logged(views())),
    }
    for name in steps if order == "together" else order.split(", "):
        steps[name]()
        if order != "together":
            assert sum(row[0] for row in report().values()) in (0, 100)
            assert sum(row[0] for row in counted().values()) == 100
    both = counted()
    assert list(both) == [DAY] and both[DAY][:2] == [100, 20]
    pages = metrics(DAY, route="breakdown/", dimension="page")["results"]
    assert [(page["value"], page["count"]) for page in pages] == [("/a", 100)]
    assert counted("--force") == both
    take_back(0)
    assert counted() == both


@pytest.mark.parametrize("index", [0, 1])
def test_either_of_two_logs_can_be_taken_back_months_later(imported, index):
    imported(logged(views()))
    rest = [by_sets(views()), counted()]
    imported(views())
    assert counted() == by_sets(views())
    with time_machine.travel(at("2025-01-01")):
        counted()
        take_back(index)
        assert counted() == rest[index]


def test_the_log_adds_what_the_tracker_missed(imported, tracked):
    tracked(f"{DAY}T10:00:01")
    counted()
    same = [access(), access(agent="-"), access(f"{DAY}T10:03", request="GET /posts/a/read-next/")]
    others = [access(f"{DAY}T10:05"), access(address="192.0.2.1"), access(agent=IPHONE)]
    imported([*same, *others, access(agent=BAIDU), access(request="GET /a.css")])
    pv, *_, hits, bot_hits = counted()[DAY]
    assert (pv, hits, bot_hits) == (4, 7, 1)


def test_a_log_of_days_that_were_rolled_up(imported, tracked, django_capture_on_commit_callbacks):
    for view in views():
        tracked(view.time, view.visitor, view.address)
    before = counted()
    with time_machine.travel(at("2025-01-01")):
        assert counted() == before and not Hit.objects.exists()
        imported(lines := [*logged(views()), access()])
        both = counted()
        assert both[DAY][:2] == [101, 21] and counted() == both
        assert list(logs_folder().glob("*.parquet"))
    with time_machine.travel(at("2025-04-01")), django_capture_on_commit_callbacks(execute=True):
        assert counted("--force") == both
    assert not list(logs_folder().glob("*.parquet")) and "added 0 hits" in imported(lines)
    take_back(0)
    assert counted() == before and Rollup.objects.count() == 1


@pytest.mark.parametrize("is_log_first", [True, False])
def test_days_whose_raw_hits_were_dropped(imported, settings, is_log_first):
    settings.TRAFFIC_RETENTION_DAYS = 1
    seen = views()[1:]
    for lines in [seen, logged(seen)][:: -1 if is_log_first else 1]:
        imported(lines)
        counted()
        assert counted()[DAY][:2] == [99, 20]
    # Each accounts for all of the day's hits, but taking it back would lose the other's.
    for index in (0, 1):
        with pytest.raises(CommandError, match="has to stay"):
            take_back(index)
