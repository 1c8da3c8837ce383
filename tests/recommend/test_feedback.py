"""Reading to the end, and suggestions that are ignored."""

import io
import json
from datetime import timedelta
from unittest import mock
from zipfile import ZipFile

import pytest
from django.test import Client
from django.utils import timezone

from blogrec.accounts.actions import delete_account
from blogrec.behavior.models import Event
from blogrec.core.schedule import every_hour
from hadoop.blocks import join_blocks
from hadoop.kernels import rp3
from hadoop.kernels.visits import DAY, visits_of
from hadoop.ranking.ignoring import Shown
from recommend import export, shown
from recommend.models import ShownPosts
from tests.browser import open_page
from tests.factories import PASSWORD, command, like, make_post, make_user, read
from tests.recommend.blog import write_blog
from tests.recommend.lists import run, signed_in, subjects, suggested, titles
from tests.recommend.test_layout import liked_posts

pytestmark = pytest.mark.django_db

# A headless browser's own name is a crawler's.
_AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"


def later(**time):
    return mock.patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(**time))


def visit(client, **time):
    with later(**time):
        seen = titles(client)
        shown.gathered.store()
    return seen


def test_finishing_counts_for_more_than_opening_and_less_than_a_like(client):
    posts = write_blog(4, subjects=["go", "bread"])
    go, bread = posts["go"][0], posts["bread"][0]
    run()
    for number, (one, other) in enumerate([(go, bread), (bread, go)]):
        reader = signed_in(client, f"reader-{number}")
        read(reader, go, bread)
        Event.objects.update(time=None)
        assert client.post(f"/posts/{one.slug}/finished/").status_code == 204
        assert subjects(titles(client)[:1]) == subjects([one.title])
        like(reader, other)
        Event.objects.update(time=None)
        assert subjects(titles(client)[:1]) == subjects([other.title])


def test_finishing_changes_nothing_under_als(clubs, client):
    read(signed_in(client), clubs.tea[2], clubs.rust[2])
    run("--algorithm", "als")
    before = suggested(client)
    Event.objects.filter(kind=1, post__in=clubs.tea).update(finished=True)
    run("--algorithm", "als")
    assert suggested(client) == before


def test_finishes_reach_the_job_from_files_guests_and_the_api(tmp_path, api):
    one, two, three = posts = [make_post(name) for name in "abc"]
    rows = [f"ann,{one.key},view,1600000000", f"ann,{one.key},Finish,", f"ann,{two.key},view,"]
    (file := tmp_path / "events.csv").write_text("\n".join(["user,post,event,time", *rows]))
    for _ in range(2):
        command("import_events", file)
    bob, guests = make_user("bob"), [Client(), Client()]
    read(bob, two)
    for guest in guests:
        for post in (one, two):
            guest.get(post.get_absolute_url())
        guest.post(f"/posts/{two.slug}/finished/")
        # Never opened.
        guest.post(f"/posts/{three.slug}/finished/")
    guests[0].post("/sign-in/", {"username": "bob", "password": PASSWORD})
    assert api(bob).post(f"posts/{three.pk}/finished/").status_code == 204

    events = join_blocks(export.event_blocks(three.pk + 1, in_full=True))
    assert 1600000000 in events["time"]
    weights = rp3.steps(visits_of(events), 0)["weight"].tolist()
    assert weights == [0.75, 0.5, *[0.5, 0.75, 0.75], *[0.5, 0.75]]
    for post, readers in zip(posts, [3, 3, 1], strict=True):
        post.refresh_from_db()
        assert post.reader_count == readers


@pytest.mark.browser
def test_the_page_reports_the_end_only_after_time_and_scrolling(live_server):
    post = make_post(body="A line.\n\n" * 80)
    with open_page(live_server, user_agent=_AGENT) as page:
        page.clock.install()
        page.add_init_script(
            "sent = []; const send = navigator.sendBeacon.bind(navigator);"
            "navigator.sendBeacon = (to, body) => sent.push(String(to)) && send(to, body)"
        )
        for step in ("scrollTo(0, 0)", "scrollTo({top: 1e5, behavior: 'instant'})"):
            page.goto(post.get_absolute_url())
            page.evaluate(step)
            page.clock.run_for(90_000 if step == "scrollTo(0, 0)" else 2000)
            assert "finished" not in page.evaluate("sent.join()")
        with page.expect_response("**/finished/") as answer:
            page.clock.run_for(30_000)
        assert answer.value.status == 204
    assert post.guestevent_set.get().finished


def test_a_post_ignored_in_three_visits_moves_back_and_recovers(client):
    posts = liked_posts(45)
    signed_in(client)
    usual = visit(client, minutes=0)
    # One long visit, then two more.
    for minutes in (20, 40, 60, 80, 200, 201, 300, 301):
        assert visit(client, minutes=minutes) == usual
    with later(minutes=400):
        pages = [titles(client, page=page) for page in (1, 2, 3)]
        assert titles(Client()) == usual
    # Each falls behind the post that stood 20 places below it.
    assert pages[0][1::2] == usual[:10]
    assert not set(pages[0][::2]) & set(usual)
    assert sorted(title for page in pages for title in page) == sorted(one.title for one in posts)
    shown.gathered.take()
    assert visit(client, days=10) == usual


def test_an_ignored_post_gives_up_its_slot_but_a_small_site_loses_nothing(client):
    liked_posts(8, likes=25)
    make_post("Just out")
    signed_in(client)
    lists = [visit(client, hours=hours) for hours in range(9)]
    assert lists[0].index("Just out") == 5 != lists[-1].index("Just out")
    assert all(sorted(one) == sorted(lists[0]) for one in lists)


def test_the_record_is_bounded_and_fades():
    record = Shown()
    for day in range(40):
        record = record.adding([0, *range(1000 * day + 1, 1000 * day + 900)], day * DAY)
    assert (len(record.earlier), len(record.visit)) == (500, 500)
    assert record.setbacks(40 * DAY) == {0: 80}
    assert record.setbacks((39 + 38) * DAY) == {}
    assert not record.at(200 * DAY).earlier


def test_the_record_is_downloaded_and_deleted_with_its_reader(client):
    (opened, offered), guest = liked_posts(2), Client()
    ann = signed_in(client)
    for reader in (client, guest, Client()):
        reader.get("/for-you/")
    guest.get(opened.get_absolute_url())
    guest.get("/for-you/")
    assert not ShownPosts.objects.exists()
    shown.gathered.store()
    assert ShownPosts.objects.get(user=None).visit == [offered.pk]
    with ZipFile(io.BytesIO(client.post("/api/v1/me/data/").getvalue())) as download:
        (name,) = (name for name in download.namelist() if "shownposts" in name)
        assert set(json.loads(download.read(name))[0]["visit"]) == {opened.pk, offered.pk}

    client.get("/for-you/")
    delete_account(ann)
    shown.gathered.store()
    assert ShownPosts.objects.count() == 1
    with later(days=91):
        every_hour.send(None)
    assert not ShownPosts.objects.exists()
