"""What changes between runs. A run takes seconds, so each test makes one and checks much."""

import re

from django.test import Client

from blogrec.blog import actions as blog
from blogrec.comments.models import Comment
from blogrec.core.registry import JOBS
from recommend.models import FreshList
from tests.factories import command, like, make_post, make_user, read
from tests.recommend.conftest import SUBJECTS
from tests.recommend.lists import run, subjects, suggested, table, titles


def test_each_act_steers_the_next_list_with_no_run_between(clubs, client):
    run()
    ann = make_user("ann")
    client.force_login(ann)
    like(ann, clubs.bread[0])
    rows = suggested(client)
    assert subjects(row["title"] for row in rows[:5]) == {"bread"}
    assert rows[0]["reason"] == "Similar to “bread 0”"
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert not any("bread 0" in row["reason"] for row in rows if "bread" not in row["title"])
    printed = table(command("recommend", "--user", "ann"))
    assert [row["post"] for row in printed] == [f"site:{row['slug']}" for row in rows[:10]]

    blog.update_post(clubs.bread[0], status="draft")
    assert suggested(client)[0]["reason"] == "Based on what you have read"

    guest = Client()
    guest.get(clubs.tea[2].get_absolute_url())
    assert subjects(titles(guest)[:5]) == {"tea"}
    assert suggested(guest)[0]["reason"] == "Similar to “tea 2”"

    talker = make_user("talker")
    Comment(post=clubs.rust[1], author=talker, body="Nice").save()
    client.force_login(talker)
    assert suggested(client)[0]["reason"] == "Similar to “rust 1”"

    client.force_login(ann)
    shared = client.get(clubs.rust[3].get_absolute_url()).text
    assert shared.count('<h3 class="post-title"') == 10
    page = client.get(re.search(r'hx-get="([^"]+/read-next/)"', shared)[1]).text
    related = suggested(client, f"posts/{clubs.rust[3].pk}/related/")
    assert [row["place"] for row in related] == ["similar"] * 5 + ["personal"] * 5
    names = [row["title"] for row in related]
    assert subjects(names[:5]) == {"rust"}
    assert len({*names, "rust 3"}) == 11
    assert re.findall(r'<h3 class="post-title"[^>]*><a [^>]*>(.*?)</a>', page) == names


def test_a_new_post_is_matched_by_its_words_before_the_next_run(clubs, client):
    run()
    ann = make_user("ann")
    read(ann, *clubs.tea)
    new = make_post("清明前的龙井", author=make_user("new"), body=SUBJECTS["tea"])
    for _ in range(2):
        JOBS["recommend"].refresh()
    assert FreshList.objects.count() == 1

    client.force_login(ann)
    first = suggested(client)[0]
    assert (first["title"], first["reason_code"]) == ("清明前的龙井", "content")
    related = suggested(Client(), f"posts/{new.pk}/related/")[:5]
    assert subjects(row["title"] for row in related) == {"tea"}
    assert {row["reason"] for row in related} == {"On a similar subject"}

    blog.update_post(new, title="Baking", body=SUBJECTS["bread"])
    JOBS["recommend"].refresh()
    client.force_login(make_user("bob"))
    related = suggested(client, f"posts/{new.pk}/related/")[:5]
    assert subjects(row["title"] for row in related) == {"bread"}

    run()
    JOBS["recommend"].refresh()
    assert not FreshList.objects.exists()
    related = suggested(client, f"posts/{new.pk}/related/")[:5]
    assert subjects(row["title"] for row in related) == {"bread"}
