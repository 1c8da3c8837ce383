from datetime import timedelta

import time_machine
from django.utils import timezone

from blogrec.core.models import Run
from recommend.models import NeighborList
from tests.factories import like, make_user
from tests.recommend.lists import run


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
