import random
from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from blogrec.accounts.models import User
from blogrec.behavior.models import Event
from blogrec.comments.models import Comment
from blogrec.core.models import Run
from hadoop.blocks import join_blocks, read_blocks
from hadoop.kernels.trending import HALF_LIFE_HOURS
from recommend import model_files, planning
from recommend.event_input import share_of_readers, write_events
from recommend.models import NeighborList
from recommend.parts import parts_of
from tests.factories import like, make_post, make_user, read
from tests.recommend.lists import run
from tests.recommend.test_more_likes import BROWSER


def built_by_a_run():
    run()
    last = Run.objects.first()
    return {name for name, part in last.details["parts"].items() if part["run"] == last.pk}


def test_a_run_builds_only_what_is_missing_or_due(clubs, client):
    assert built_by_a_run() == {"content", "tuning", "factors", "rp3", "co-readers", "trends"}
    like(make_user("ann"), clubs.tea[0])
    assert built_by_a_run() == {"rp3", "trends"}
    assert built_by_a_run() == set()
    assert Run.objects.first().state == "skipped"
    assert len(set(NeighborList.objects.values_list("run_id", "method"))) == 3

    with time_machine.travel(timezone.now() + timedelta(hours=2)):
        assert built_by_a_run() == {"factors", "co-readers"}
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert built_by_a_run() == {"content", "tuning", "factors"}

    client.force_login(make_user("staff", is_staff=True))
    quality = client.get("/api/v1/recommendations/quality/").json()
    assert (quality["is_tuned"], quality["half_life_hours"]) == (False, 12)
    assert {row["algorithm"] for row in quality["scores"]} == {
        "default",
        "item-cf",
        "als",
        "trending",
    }
    assert "too little data" in client.get("/dashboard/recommendations/").text


def trends():
    live = Run.objects.filter(state="succeeded").first()
    rows = model_files.read(parts_of(live)["trends"], "trends")
    # Heat is stored against the last event of a whole build.
    hours = (timezone.now().timestamp() - rows.pop("latest")) / 3600
    cooled = np.exp(rows["heat"] - np.log(2) * hours / np.array(HALF_LIFE_HOURS))
    return {name: column.ravel().tolist() for name, column in (rows | {"heat": cooled}).items()}


def test_a_large_site_updates_its_trends_to_what_a_whole_run_gives(clubs, monkeypatch):
    monkeypatch.setattr(planning, "_FEW_EVENTS", 0)
    patient = dict.fromkeys(planning._PATIENCE, (3600, 9))
    monkeypatch.setattr(planning, "_PATIENCE", patient)
    chance, posts = random.Random(0), [*clubs.tea, *clubs.rust]
    users = [*User.objects.filter(username__contains="tea"), make_user("ann"), make_user("bob")]
    run("--algorithm", "trending")
    for turn in range(1, 4):
        with time_machine.travel(timezone.now() + timedelta(minutes=15 * turn), tick=False):
            posts.append(make_post(f"New {turn}", author=users[0]))
            for _ in range(12):
                chance.choice([read, like])(chance.choice(users), chance.choice(posts))
            Comment(post=posts[-1], author=chance.choice(users), body="Nice").save()
            for post in chance.sample(posts, turn - 1):
                Client().get(post.get_absolute_url(), headers={"user-agent": BROWSER})
            Event.objects.create(user=users[-1], post=clubs.bread[turn], kind=1, time=None)
            run("--algorithm", "trending")
            assert Run.objects.first().details["updated"] == ["trends"]
    with time_machine.travel(timezone.now() + timedelta(minutes=50), tick=False):
        updated = trends()
        run("--algorithm", "trending", "--force")
        whole = trends()
    assert updated == {name: pytest.approx(values, rel=1e-4) for name, values in whole.items()}


def test_past_its_limit_a_part_learns_from_whole_readers(clubs, tmp_path):
    shares = {tmp_path / "all": 1, tmp_path / "half": 0.5}
    write_events(shares, 10**6, in_full=True)
    every, half = (join_blocks(read_blocks(path)) for path in shares)
    readers, kept = (Counter(rows["user"][rows["kind"] > 0].tolist()) for rows in (every, half))
    assert (len(readers), len(kept)) == (18, pytest.approx(9, abs=3))
    assert kept.items() <= readers.items()
    assert np.sum(half["kind"] == 0) == 24
    assert [share_of_readers("tuning", count) for count in (0, 10**6, 10**7)] == [1, 1, 0.4]
